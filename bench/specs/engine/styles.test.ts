import { describe, expect, test } from 'vitest'
import { evaluate } from '../evaluator/evaluate.js'
import { scanReference } from '../evaluator/scan.js'
import { renderChecklist } from '../report/checklist.js'
import { buildChecklist } from './build.js'

const specOf = (text: string) => ({ name: 'spec.md', text })
const checklistOf = (text: string) => buildChecklist(specOf(text))
const itemsOf = (text: string) => checklistOf(text).items.map((item) => item.text)
const demandedOf = (text: string) => scanReference(specOf(text)).clauses.filter(({ arguable }) => !arguable)

const OPENSPEC = `## Requirements
### Requirement: Receipts
The till SHALL print a receipt. It MUST NOT show the card number.

#### Scenario: Cash sale
- **WHEN** a customer pays cash
- **THEN** the drawer opens
- **AND** the change is shown

#### Scenario: No paper
- **WHEN** the roll is empty
- **THEN** a warning light blinks
`
const SPEC_KIT = `### User Story 1 - Borrow (Priority: P1)
A member borrows a book.

**Why this priority**: Members must have a reason to come.

**Acceptance Scenarios**:

1. **Given** a free book, **When** a member scans it, **Then** the loan starts

### User Story 2 - Rate (Priority: P3)
A member rates a book.

**Acceptance Scenarios**:

1. **Given** a returned book, **When** a member picks three stars, **Then** the average changes

### Edge Cases
- What happens when the scanner is offline?
- A torn barcode is typed by hand.
`

describe('scenarios', () => {
  test('belong to their requirement, each with an item', () => {
    const { requirements, items } = checklistOf(OPENSPEC)
    expect(requirements).toMatchObject([
      { label: 'Receipts', scenarios: [{ title: 'Cash sale' }, { title: 'No paper' }] },
    ])
    expect(items.map((item) => item.requirement_id)).toEqual(Array(4).fill(requirements[0]?.id))
    expect(items[2]?.text).toBe(
      'Ensure that, when a customer pays cash, then the drawer opens, and the change is shown.',
    )
  })

  test("take their user story's priority, and edge cases are kept", () => {
    expect(checklistOf(SPEC_KIT).items.map(({ priority, line }) => [priority, line])).toEqual([
      ['P0', 8],
      ['P2', 15],
      ['P1', 18],
      ['P1', 19],
    ])
  })

  test.each([OPENSPEC, SPEC_KIT])('fail a checklist that drops them', (text) => {
    const reference = scanReference(specOf(text))
    const { items } = checklistOf(text)
    expect(evaluate({ items }, reference)).toMatchObject({ grade: 'A', complete_pct: 1 })
    expect(evaluate({ items: items.slice(0, 2) }, reference)).toMatchObject({ grade: 'F', complete_pct: 0.5 })
  })
})

test('the grade falls for list entries that neither the engine nor the scanner read', () => {
  const text =
    '# Till\n\nThe till MUST print receipts.\n\n## Drawer\n\n- Opens after each sale\n- Locks at closing time\n'
  expect(evaluate(checklistOf(text), scanReference(specOf(text)))).toMatchObject({
    grade: 'C',
    sufficient: false,
    passed_over: [{ line: 7 }, { line: 8 }],
  })
})

test.each([
  '## REMOVED Requirements\n### Requirement: Fax\nIt SHALL fax.\n#### Scenario: Fax\n- WHEN paid\n- THEN it MUST fax',
  '## 7. Out of Scope (v1)\n### Later\n- The till MUST fax.',
  '## Non-Goals\nThe till MUST fax.',
  '## Rationale\nOtherwise clerks MUST fax.',
  '## Open Questions\n- We should decide who must fax.',
  '## More\n**Rationale**: Clerks must fax. They MUST wait.',
  '## More\n**Out of scope:**\n\n- The till MUST fax.',
  '## More\n- ~~**FR-002**~~: The till MUST fax.',
  '## More\n- **FR-002**: <del>The till MUST fax.</del>',
  '## More\n- **FR-002** (removed): The till MUST fax.',
  '## More\n- **FR-002**: [DEPRECATED] The till MUST fax.',
  '### ~~Requirement: Fax~~\nThe till SHALL fax.',
])('neither the engine nor the scanner demands %j', (rest) => {
  const text = `# Till\n\nThe till MUST print.\n\n${rest}\n`
  expect(itemsOf(text)).toEqual(['Ensure that the till will print.'])
  expect(demandedOf(text)).toHaveLength(1)
})

test.each([
  '## Removed items\nThe bin MUST keep them.',
  '- ~~It MUST fax.~~ The bin MUST keep them.',
  'The bin MUST keep them (removed items stay a week).',
  'Reason: MUST be kept in UTF-8.',
])('%j is still demanded', (text) => {
  expect(itemsOf(text)).toEqual([expect.stringMatching(/ke(?:ep|pt)/)])
})

test.each([
  ['### Requirement: Beleg\nDie Kasse druckt einen Beleg.', 'Die Kasse druckt einen Beleg.'],
  ['La caja DEBE imprimir un recibo.', 'La caja DEBE imprimir un recibo.'],
  ['系统SHALL发送邮件。', '系统SHALL发送邮件。'],
  ['系统MUST加密', '系统MUST加密'],
  ['用户IDMUST唯一。', '用户IDMUST唯一。'],
  ['系统必须记录日志。', '系统必须记录日志。'],
])('%j is a requirement, in its own words', (text, words) => {
  expect(itemsOf(text)).toEqual([expect.stringContaining(words)])
})

test("a numbered title's bullets are the requirements, and the title is none", () => {
  const text =
    '## Functional Requirements\n1. **Card Data Source**\n   - Load cards from the API\n2. **Search**\n   - Filter by name\n   - Cache results\n'
  expect(checklistOf(text).requirements.map((found) => [found.context, found.text])).toEqual([
    ['Card Data Source', 'Load cards from the API'],
    ['Search', 'Filter by name'],
    ['Search', 'Cache results'],
  ])
})

test('an inverted "should" is a condition, and stays', () => {
  expect(itemsOf('A deck should be exportable should one decide to leave.')).toEqual([
    'Check that a deck will be exportable should one decide to leave.',
  ])
  expect(itemsOf('Should one decide to leave, the door is open.')).toEqual([])
})

test('an ampersand reaches the Markdown as itself', () => {
  expect(renderChecklist('spec.md', checklistOf('The R&amp;D app MUST cut & paste.'))).toContain(
    'R&D app will cut & paste',
  )
})

test('an indented sentence is read, and indented code is not', () => {
  const text =
    '# Till\n\n    The till MUST print\n    a receipt.\n\n    // It MUST be fast\n    print(x);\n\n    It SHALL beep.\n'
  expect(checklistOf(text).requirements.map(({ line }) => line)).toEqual([3, 9])
  expect(demandedOf(text)).toHaveLength(2)
})
