import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { auditOptions, scriptedAsker } from '../../testing/audit-project.js'
import { sharedRun } from '../../testing/cli.js'
import { scratchRepository } from '../../testing/repository.js'
import { writeFiles } from '../../testing/scratch.js'
import { auditSubject } from '../audit.js'
import { failing } from '../gate.js'
import { readInventory } from '../inventory/inventory.js'
import { subjectOf } from '../subject.js'
import { touchedSince } from './changed.js'

/** A null text deletes the file. */
type Files = Record<string, string | null>
type Change = [name: string, before: Files, after: Files, ids: string]

const TAG = '// @spec cart/limit\n'
const CODE = `${TAG}export const fits = (size) => size <= 5\n`
const SPEC = 'openspec/specs/cart/spec.md'
const STEP = '- **AND** it is logged\n'
const SCENARIO = `#### Scenario: Full\n- **WHEN** a sixth is added\n- **THEN** it is refused\n${STEP}\n`
const SPEC_TEXT = `## Requirements\n\n### Requirement: Limit\nIt SHALL hold five.\n\n${SCENARIO}### Requirement: Name\nIt SHALL be named.\n`
const FILE = 'src/cart/fits.js'
const CART = { [SPEC]: SPEC_TEXT, [FILE]: CODE }
const NO_DIFF = { ...CART, 'src/cart/.gitattributes': '*.js -diff\n' }
const LARGE = `${CODE}\nfunction a() {}\n\nfunction b() {}\n\n${`/* ${'x'.repeat(1020)}*/\n`.repeat(5 * 1024)}`

const BOX = {
  'docs/specs/BOX.md':
    '- [x] BOX-001: It shall go\n  at once.\n- [x] BOX-002: It shall stop.\n- [x] BOX-003: It shall wait.\n- [x] BOX-004: It shall be.\n',
  'BOX/a.js':
    '// @spec BOX-001\nfunction go() {\n  // Now.\n  return 1\n}\n\n// @spec BOX-002\nfunction stop() {\n  return 0\n}\n',
  'BOX/a.py': 'USED = 200\nIDLE = 77\n@guarded\ndef f():\n    """@spec BOX-004"""\n    return USED\n',
}
const ODD_NAME = 'BOX/a\t"é".sql'

function edited(name: string, before: Files, [file, from, to]: [string, string, string], ids: string): Change {
  return [name, before, { [file]: before[file]!.replace(from, to) }, ids]
}

const REMOVALS: Change[] = [
  ['deleted below its tag', CART, { [FILE]: TAG }, 'cart/limit'],
  edited('commented out', CART, [FILE, 'export', '// export'], 'cart/limit'),
  ['moved among the tests', CART, { [FILE]: null, 'tests/cart.js': CODE }, 'cart/limit'],
  ['renamed to a text file', CART, { [FILE]: null, [`${FILE}.txt`]: CODE }, 'cart/limit'],
  ['deleted where git shows no lines', NO_DIFF, { [FILE]: null }, 'cart/limit'],
  [
    'deleted from a folder that is only named like one of tests',
    { [SPEC]: SPEC_TEXT, 'src/cart/spec/fits.js': CODE },
    { 'src/cart/spec/fits.js': null },
    'cart/limit',
  ],
]

const COMMITTED: Change[] = [
  edited('an edit where git shows no lines', NO_DIFF, [FILE, '<=', '<'], 'cart/limit'),
  edited('an edit in a file of 5 MiB', { ...CART, [FILE]: LARGE }, [FILE, '<=', '<'], 'cart/limit'),
  edited('a deleted last step', CART, [SPEC, STEP, ''], 'cart/limit'),
  edited('a deleted last scenario', CART, [SPEC, SCENARIO, ''], 'cart/limit'),
  ['a mere move', CART, { [FILE]: null, 'lib/cart.js': CODE }, ''],
  [
    'a deleted test',
    { [SPEC]: SPEC_TEXT, 'tests/cart.js': `${TAG}it('a', f)\n` },
    { 'tests/cart.js': null },
    'cart/limit',
  ],
]

const UNCOMMITTED: Change[] = [
  edited('an edited line', BOX, ['BOX/a.js', 'return 0', 'return 2'], 'BOX-002'),
  edited('a deleted line', BOX, ['BOX/a.js', '  // Now.\n', ''], 'BOX-001'),
  edited('a new function between two', BOX, ['BOX/a.js', '}\n\n', '}\n\nfunction other() {}\n\n'], ''),
  edited('a deleted decorator', BOX, ['BOX/a.py', '@guarded\n', ''], 'BOX-004'),
  edited('an edit to a constant that the code uses', BOX, ['BOX/a.py', '200', '0'], 'BOX-004'),
  edited('an edit to another constant', BOX, ['BOX/a.py', 'IDLE = 77', 'IDLE = 0'], ''),
  edited('a reworded requirement', BOX, ['docs/specs/BOX.md', 'stop', 'halt'], 'BOX-002'),
  edited("a requirement's deleted last line", BOX, ['docs/specs/BOX.md', '  at once.\n', ''], 'BOX-001'),
  edited('a deleted requirement', BOX, ['docs/specs/BOX.md', '- [x] BOX-003: It shall wait.\n', ''], ''),
  ['an untracked file', BOX, { 'BOX/new.js': '// @spec BOX-003\nf()' }, 'BOX-003'],
  edited(
    'removed lines that look like headers, in a file with an odd name',
    { ...BOX, [ODD_NAME]: '-- @spec BOX-003\nSELECT 1\n-- a/b.md\n- \nFROM t;\n' },
    [ODD_NAME, '-- a/b.md\n- \n', ''],
    'BOX-003',
  ),
]

const UNTAGGED = edited('left without its tag', BOX, ['BOX/a.js', '// @spec BOX-002\n', ''], 'BOX-002')
const ALL = [...REMOVALS, ...COMMITTED, ...UNCOMMITTED, UNTAGGED]

/** All changes share one repository, in which each has its own number: `cart3/limit`, `BOX12-001`. */
const selections = sharedRun(async () => {
  const { root, commit } = scratchRepository()
  const write = (changes: Change[], side: 1 | 2) => {
    for (const change of changes) {
      const own = (text: string) => text.replace(/cart|BOX/g, `$&${ALL.indexOf(change)}`)
      for (const [file, text] of Object.entries(change[side])) {
        if (text === null) rmSync(join(root, own(file)))
        else writeFiles(root, { [own(file)]: own(text) })
      }
    }
  }
  write(ALL, 1)
  const base = commit('Start', { 'docs/arrows/index.yaml': 'arrows:\n  a:\n', 'docs/arrows/a.md': '# A' })
  write([...REMOVALS, ...COMMITTED], 2)
  commit('Change')
  write([...UNCOMMITTED, UNTAGGED], 2)
  const inventory = await readInventory(root)
  const subjects = (await touchedSince(base, inventory)).map((one) => subjectOf(one, inventory))
  return new Map(
    ALL.map(([name], number) => [name, subjects.filter(({ id }) => id.match(/\d+/)?.[0] === String(number))]),
  )
})

test.each([...REMOVALS, UNTAGGED])('code that was %s is a breach', async (name) => {
  const options = auditOptions(
    '.',
    scriptedAsker(() => ''),
  )
  const audits = await Promise.all((await selections()).get(name)!.map((one) => auditSubject(one, options)))
  expect(['breach', 'drift'].map((condition) => failing(audits, [condition]).length)).toEqual([1, 1])
})

test.each([...COMMITTED, ...UNCOMMITTED].map(([name, , , ids]) => [name, ids]))(
  '%s selects "%s"',
  async (name, ids) => {
    const subjects = (await selections()).get(name)!
    expect(subjects.map(({ id }) => id.replace(/\d+/, '')).join(' ')).toBe(ids)
    expect(subjects.filter(({ codeRemoved }) => codeRemoved)).toEqual([])
  },
)

test('a requirement in a file of 5 MiB comes with its code', async () => {
  const [subject] = (await selections()).get('an edit in a file of 5 MiB')!
  expect(subject.files.map(({ regions }) => regions)).toEqual([[{ startLine: 2, endLine: 2 }]])
})

test('a broken file of links does not block the change that mends it', async () => {
  const { root, commit } = scratchRepository()
  const links = (text: string) => ({ 'intentbench.links.yaml': text })
  const base = commit('Start', { [SPEC]: SPEC_TEXT, [FILE]: CODE.replace(TAG, ''), ...links('id: [') })
  writeFiles(root, links(`- id: cart/limit\n  code: [${FILE}]\n`))
  expect((await touchedSince(base, await readInventory(root))).map(({ id }) => id)).toEqual(['cart/limit'])
})

test('an unknown ref is refused', async () => {
  const inventory = { root: scratchRepository().root, requirements: [] }
  await expect(touchedSince('nowhere', inventory as never)).rejects.toThrow(/no commit "nowhere"/)
})
