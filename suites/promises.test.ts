import { basename } from 'node:path'
import { Command } from '@commander-js/extra-typings'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'
import { packageEntries, packagePath } from '../bench/files/package.js'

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
  const files = globSync('bench/{cli,*/commands}/*.ts', { cwd: packagePath(), ignore: ['**/{main,*.test}.ts'] })
  for (const file of files.toSorted((a, b) => basename(a).localeCompare(basename(b)))) {
    const name = basename(file, '.ts')
    const { define } = await import(packagePath(file))
    if (!define) continue
    const command = new Command(name)
    define(command)
    lines.push(...flagsOf(command, name))
  }
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('promises.txt')
})
