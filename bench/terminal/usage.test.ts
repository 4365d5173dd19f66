import { Command, Option } from '@commander-js/extra-typings'
import { expect, test } from 'vitest'
import { repeatable } from './command.js'
import { helpStyle, refuseEmptyValues } from './usage.js'

test('a declared default and a described one read the same', () => {
  const help = new Command()
    .configureHelp({ ...helpStyle, helpWidth: 200 })
    .addOption(new Option('--a <MODE>', 'where').choices(['auto', 'off']).default('auto'))
    .addOption(new Option('--b <MODE>', 'where (default: auto)').choices(['auto', 'off']))
    .helpInformation()
  expect(help.match(/where.*/g)).toEqual(['where (auto, off; default: auto)', 'where (auto, off; default: auto)'])
})

test('an empty value is refused, unless it is free text', () => {
  const check = (...args) =>
    refuseEmptyValues(
      new Command()
        .argument('[FILE]')
        .option('--spec <PATH>', '', repeatable)
        .option('--note <TEXT>')
        .parse(args, { from: 'user' }),
    )
  expect(() => check('--spec', 'a', '--spec', '')).toThrow('--spec is empty')
  expect(() => check('')).toThrow('An argument is empty')
  expect(() => check('a', '--note', '')).not.toThrow()
})
