import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runAudit } from '../../testing/audit-command.js'
import { runCli } from '../../testing/cli.js'
import { scratchFolder } from '../../testing/scratch.js'
import { requirementsNamed } from '../scope/selection.js'
import { subjectOf } from '../subject.js'
import { readInventory } from './inventory.js'

const inventoryOf = (files: Record<string, string>, specs?: string[]) => readInventory(scratchFolder(files), specs)
const idsOf = async (files: Record<string, string>, specs?: string[]) =>
  (await inventoryOf(files, specs)).requirements.map(({ id }) => id)
const tagged = (tag: string) => ({ 'src/a.js': `// @spec ${tag}\nexport const a = () => 1\n` })
const block = (title: string, text: string) => `### Requirement: ${title}\n${text}\n\n`

const kiro = (noun: string) => `# Requirements
## Introduction
The ${noun} must be pleasant.
## Requirements
### Requirement 1
#### Acceptance Criteria
1. WHEN asked THEN the ${noun} SHALL open. It SHALL NOT creak.
2. THE ${noun} SHALL show:
   - its name
3. THE ${noun} SHALL close
### Requisito 2
#### Criterios
1. Se cierra con llave por la noche
`
const KIRO = {
  '.kiro/specs/door/requirements.md': kiro('door'),
  '.kiro/specs/door/tasks.md':
    '- [x] 1. Hinge\n  - _Requirements: 1.1-1.2_\n- [ ] 2. Lock\n  - _Requirements: 1.2, 2_\n',
  '.kiro/specs/gate/requirements.md': kiro('gate'),
  '.kiro/specs/gate/design.md': 'The gate MUST be red.',
}
const SPEC_KIT = {
  'specs/001-loans/spec.md': `### User Story 1 - Borrow (Priority: P1)
**Acceptance Scenarios**:

1. **Given** a book, **When** it is scanned, **Then** a loan starts
### Functional Requirements
- **FR-001**: System MUST lend books
- **FR-002**: System MUST fine members
## Assumptions
- Members must have a card
`,
  'specs/001-loans/tasks.md': '- [x] T001 [US1] Add src/loan.js (FR-001..FR-002)\n',
  'specs/002-rooms/spec.md': '- **FR-001**: System MUST book rooms\n',
}
const OPENSPEC = {
  'openspec/specs/till/spec.md':
    block('Paper receipts', 'It SHALL print.\n#### Scenario: Sale\n- WHEN paid\n- THEN it prints') +
    block('Fax', 'It SHALL fax.') +
    block('Beep', 'It SHALL beep.'),
  'openspec/changes/archive/2020-old/specs/till/spec.md': `## ADDED Requirements\n${block('Telex', 'It SHALL telex.')}`,
  'openspec/changes/mail/specs/till/spec.md': `## ADDED Requirements\n${block('Mail', 'It SHALL mail.')}## MODIFIED Requirements\n${block('Beep', 'It SHALL beep twice.')}## REMOVED Requirements\n### Requirement: Fax\n`,
}

describe('Kiro', () => {
  test('each criterion is one requirement, named by feature and number, with the tasks that cite it', async () => {
    const { requirements } = await inventoryOf(KIRO)
    expect(requirements).toHaveLength(8)
    expect(
      requirements.slice(0, 4).map(({ id, status, tasks }) => [id, status, tasks.map((task) => task.startLine)]),
    ).toEqual([
      ['door/1.1', 'done', [1]],
      ['door/1.2', 'gap', [1, 3]],
      ['door/1.3', 'other', []],
      ['door/2.1', 'gap', [3]],
    ])
    expect(requirements[1]).toMatchObject({
      text: 'THE door SHALL show:\n- its name',
      spec: { startLine: 8, endLine: 9 },
    })
  })

  test('a name that two specs have is refused, with the cure', async () => {
    const inventory = await inventoryOf({ ...KIRO, ...tagged('1.1') })
    expect(inventory.warnings).toEqual([expect.stringMatching(/src\/a.js:1: several specs have 1.1.*door\/1.1/)])
    expect(() => requirementsNamed(['1.1'], inventory)).toThrow(/Name one of door\/1.1/)
    expect(requirementsNamed(['Gate/1.1..1.2'], inventory).map(({ id }) => id)).toEqual(['gate/1.1', 'gate/1.2'])
  })
})

test('spec-kit: stories and labelled lines are requirements, and assumptions are none', async () => {
  const { requirements } = await inventoryOf(SPEC_KIT)
  expect(requirements.map(({ id, tasks }) => [id, tasks.length])).toEqual([
    ['001-loans/US1', 1],
    ['001-loans/FR-001', 1],
    ['001-loans/FR-002', 1],
    ['002-rooms/FR-001', 0],
  ])
})

test.each([
  ['[x]', ['It SHALL print.\nScenario: Sale. When paid, then it prints', 'It SHALL beep twice.', 'It SHALL mail.']],
  [
    '[ ]',
    ['It SHALL print.\nScenario: Sale. When paid, then it prints', 'It SHALL fax.', 'It SHALL beep.', 'It SHALL mail.'],
  ],
])('OpenSpec: a change whose task is %s, and never the archive', async (box, texts) => {
  const { requirements } = await inventoryOf({ ...OPENSPEC, 'openspec/changes/mail/tasks.md': `- ${box} 1.1 Send\n` })
  expect(requirements.map(({ text }) => text)).toEqual(texts)
})

test.each([
  ['door/1.1, 1.3 and so on', ['door/1.1', 'door/1.3']],
  ['door/1.1-1.2, gate/2.1', ['door/1.1', 'door/1.2', 'gate/2.1']],
  ['gate/1', ['gate/1.1', 'gate/1.2', 'gate/1.3']],
  ['001-loans/FR-001, FR-002', ['001-loans/FR-001', '001-loans/FR-002']],
  ['FR-002, US1', ['001-loans/US1', '001-loans/FR-002']],
  ['002-rooms/*', ['002-rooms/FR-001']],
  ['till/paper-receipts, till/mail.', ['till/paper-receipts', 'till/mail']],
  ['paper-receipts', ['till/paper-receipts']],
  ['docs/notes.md', []],
])('the tag %j names its requirements', async (tag, ids) => {
  const { requirements, orphans } = await inventoryOf({ ...KIRO, ...SPEC_KIT, ...OPENSPEC, ...tagged(tag) })
  expect([requirements.filter(({ sites }) => sites.length > 0).map(({ id }) => id), orphans]).toEqual([ids, []])
})

test('a tag for a requirement that is gone is an orphan', async () => {
  const { orphans } = await inventoryOf({ ...OPENSPEC, ...tagged('till/fax') })
  expect(orphans.map(({ id }) => id)).toEqual(['till/fax'])
})

test('a sibling whose own code stands elsewhere is not missing its tag here', async () => {
  const inventory = await inventoryOf({ ...OPENSPEC, ...tagged('till/mail'), 'b.js': '// @spec till/beep\nf()\n' })
  const [mail] = requirementsNamed(['till/mail'], inventory)
  const missing = subjectOf(mail, inventory).siblings.filter((sibling) => !sibling.tagged)
  expect(missing.map(({ id }) => id)).toEqual(['till/paper-receipts'])
})

describe('large files', () => {
  const padding = (mebibytes: number) => `/* ${'x'.repeat(1020)}*/\n`.repeat(1024 * mebibytes)

  test('one of 2 MiB keeps its confirmed code', async () => {
    const links = '- id: door/1.1\n  code: [a.js#fits]\n'
    const files = { ...KIRO, 'intentbench.links.yaml': links, 'a.js': `const fits = () => 1\n${padding(2)}` }
    expect((await inventoryOf(files)).requirements[0].sites).toMatchObject([{ symbol: 'fits' }])
  })

  test('one past the limit is refused only if it holds a tag', async () => {
    const root = scratchFolder({ ...KIRO, 'dump.sql': padding(17) })
    await readInventory(root)
    appendFileSync(join(root, 'dump.sql'), '-- @spec door/1.1\n')
    await expect(readInventory(root)).rejects.toThrow(/^dump\.sql: .*over 16 MiB/)
  })
})

describe('--spec', () => {
  test('a sentence with no label keeps its id through edits elsewhere, and a tag can name it', async () => {
    const [id = ''] = await idsOf({ 'prd.md': 'It MUST open.' }, ['prd.md'])
    const { requirements } = await inventoryOf({ 'prd.md': 'It MUST lock.\n\nIt MUST open.', ...tagged(id) }, [
      'prd.md',
    ])
    expect(requirements[1]).toMatchObject({ id, sites: [{ file: 'src/a.js' }] })
  })

  test("labels stay the spec's own until two files share one", async () => {
    const files = { 'docs/a.md': '- FR-1: It MUST open.', 'docs/b.md': '- FR-1: It MUST lock.' }
    expect([await idsOf(files, ['docs/a.md']), await idsOf(files, ['docs'])]).toEqual([['FR-1'], ['a/FR-1', 'b/FR-1']])
  })
})

describe('Linked-Intent Development', () => {
  const lid = (specs: string) => ({
    'docs/arrows/index.yaml': 'arrows:\n  cart: cart.md\n',
    'docs/arrows/cart.md': 'docs/specs/cart-specs.md',
    'docs/specs/cart-specs.md': `- [x] **CART-001**: It shall count.\n${specs}\n`,
    ...tagged('CART-001'),
  })

  test.each([
    '- [x] ~~**CART-002**: It shall fax.~~',
    '- [x] **CART-002**: ~~It shall fax.~~ Dropped.',
    '## Removed\n- [x] **CART-002**: It shall fax.',
  ])('%j is retired', async (line) => {
    const { requirements, warnings } = await inventoryOf(lid(line))
    expect([requirements.map(({ id }) => id), warnings]).toEqual([['CART-001'], []])
  })

  test('a second requirement under one ID is audited with the first, on the same code', async () => {
    const inventory = await inventoryOf(lid('- [x] **CART-001**: It shall empty.'))
    expect(requirementsNamed(['CART-001'], inventory).map(({ id, sites }) => [id, sites.length])).toEqual([
      ['CART-001', 1],
      ['CART-001~2', 1],
    ])
  })
})

test('a Kiro criterion is audited, and its record stays out of docs/', async () => {
  const cwd = scratchFolder({ ...KIRO, ...tagged('door/1.1') })
  const { stdout } = await runAudit(cwd, ['door/1.1', '--mock', '--no-execute', '--json'])
  expect(JSON.parse(stdout).audits).toMatchObject([
    { outcome: 'classified', record: '.intentbench/audit/records/door/1.1.md' },
  ])
})

test("checklist takes a folder, and reads a tool's specs but not its designs", async () => {
  const { stdout } = await runCli(['checklist', join(scratchFolder(KIRO), '.kiro'), '--json'])
  const { files, items } = JSON.parse(stdout)
  expect(files).toEqual(['specs/door/requirements.md', 'specs/gate/requirements.md'])
  expect(new Set(items.map((item: { id: string }) => item.id)).size).toBe(items.length)
})
