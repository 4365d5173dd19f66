import { Command } from '@commander-js/extra-typings'
import { expect, test } from 'vitest'
import { commands, host } from '../bench/cli/commands.js'
import { packageEntries } from '../bench/files/package.js'

const flagsOf = (command, path) => [
  `${path}: ${command.options
    .map(({ long }) => long)
    .toSorted()
    .join(' ')}`,
  ...command.commands.flatMap((inner) => flagsOf(inner, `${path} ${inner.name()}`)),
]

// Users rely on every word of this file. Adding one is a promise, and none may go.
test('the exports and flags are the promised ones', async () => {
  const lines = []
  for (const entry of Object.keys(packageEntries()).toSorted())
    lines.push(
      `${entry}: ${Object.keys(await import(entry))
        .toSorted()
        .join(' ')}`,
    )
  for (const { name, load } of commands.toSorted((a, b) => a.name.localeCompare(b.name))) {
    const command = new Command(name)
    await (await load()).define(command, host)
    lines.push(...flagsOf(command, name))
  }
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('promises.txt')
})
