import { expect, test } from 'vitest'
import { definitionsIn } from './spec-file.js'

const read = (markdown: string) => definitionsIn(markdown, 'specs.md')
const SHALL = 'The system shall log in.'

test.each([
  [`- [x] **AUTH-UI-001**: ${SHALL}`, 'AUTH-UI-001', 'done'],
  [`- \`[ ]\` **AUTH-001**: ${SHALL}`, 'AUTH-001', 'gap'],
  [`* [D] AUTH-001: ${SHALL}`, 'AUTH-001', 'deferred'],
  [`- [X] **AUTH-001** — ${SHALL}`, 'AUTH-001', 'done'],
  [`- [!] **AUTH-001:** ${SHALL}`, 'AUTH-001', 'other'],
  [`1. [~] \`AUTH-001b\` - ${SHALL}`, 'AUTH-001b', 'other'],
  [`- [x] **AUTH-001** (FR-3): ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] **AUTH-001** *(was LOGIN-007)* — ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] **AUTH-001** / **R4**: ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] (R4) **AUTH-001**: ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] **R4 / AUTH-001**: ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] **AUTH-001** ${SHALL}`, 'AUTH-001', 'done'],
  [`- **AUTH-001** \`[x]\`: ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] **A11Y-FOCUS-RING**: ${SHALL}`, 'A11Y-FOCUS-RING', 'done'],
  [`- ✅ **AUTH-001**: ${SHALL}`, 'AUTH-001', 'done'],
  [`- 🚧 **2FA-001.a**: ${SHALL}`, '2FA-001.a', 'other'],
  [`- \\[x\\] <a id="a"></a>**AUTH-001**: ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] **R4** (AUTH-001): ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] **OLD-007** → **AUTH-001**: ${SHALL}`, 'AUTH-001', 'done'],
  [`- [x] \`happy-path\` **AUTH-001**: ${SHALL}`, 'AUTH-001', 'done'],
  [`**AUTH-001**: ${SHALL}`, 'AUTH-001', 'other'],
  [`### AUTH-001\n\n${SHALL}\n\n## Next`, 'AUTH-001', 'other'],
  [`| AUTH-001 | [x] | ${SHALL} |`, 'AUTH-001', 'done'],
  ['- [x] **AUTH-001**: The system\n  shall log\nin.\n\nA closing remark.', 'AUTH-001', 'done'],
])('reads %j', (line, id, status) => {
  expect(read(line)).toMatchObject([{ id, status, text: SHALL }])
})

test.each([
  ' *(P1: `login()` in the handler (done))*',
  ' (`src/auth.ts:12-30`)',
  ' — see `src/auth.ts`',
  ' Implemented in `auth.py`.',
  ' **Note:** uses bcrypt.',
  ' _verified by hand_',
  ' <!-- auth.ts -->',
  '<br>Note: uses bcrypt.',
  '; see lib/auth.dart',
  '\n  - Tests: `auth.test.ts`',
  '\n  - `src/auth.ts:12`',
  '\n  *Rationale: people asked.*',
])('keeps the note %j from the text, and in the verbatim', (note) => {
  const [found] = read(`- [x] **A-001**: ${SHALL}${note}`)
  expect(found?.text).toBe(SHALL)
  expect(found?.verbatim.length).toBeGreaterThan(SHALL.length)
})

test.each([
  'The system shall retry (at most 3 times). It shall then stop.',
  'The system shall write `config.json` (e.g. for `main.py`) on Node.js.',
  'Percentage = `round(page / total * 100)`.',
  'The system shall write a script (`run.sh`) and report it (per item).',
  'The system shall store the job; status: `queued` [see it in the list]',
  'Show one of:\n- "None"\n- "Some"',
  'The API shall answer with:\n- Status: 201\n- Location: `/users/{id}`',
  'The error shall hold:\n- **code**: `E_LOCKED`\n- source: the name of the field',
])('leaves %j whole', (text) => {
  expect(read(`- [x] **A-001**: ${text.replaceAll('\n', '\n  ')}`)[0]?.text).toBe(text)
})

test.each(['Status: implemented', 'Code: `src/auth.ts`', 'Code: `login()`', 'Rationale: people asked.'])(
  'keeps the note %j from a list of fields',
  (note) => {
    const [found] = read(`- [x] **A-001**: It shall answer with:\n  - Status: 201\n  - ${note}`)
    expect(found?.text).toBe('It shall answer with:\n- Status: 201')
  },
)

test('a citation in mid-sentence goes, and the sentence stays', () => {
  expect(read('- [x] A-001: The button (`modal.tsx:24-30`) shall close it.')[0]?.text).toBe(
    'The button shall close it.',
  )
})

test('a marked table row needs no "shall", and a citation in brackets goes', () => {
  expect(read('| [x] | A-001 | Names are sorted [impl: src/a.ts] |')).toMatchObject([{ text: 'Names are sorted' }])
})

test('nested and joint requirements are their own, and a wrapped ID is not', () => {
  const found = read(
    '- [!] **A-001** & **A-002**: Not built, unlike\n  A-009: the old one.\n  - [ ] **A-003**: A slider.',
  )
  expect(found.map(({ id, text, spec }) => [id, text, spec.startLine, spec.endLine])).toEqual([
    ['A-001', 'Not built, unlike A-009: the old one.', 1, 2],
    ['A-002', 'Not built, unlike A-009: the old one.', 1, 2],
    ['A-003', 'A slider.', 3, 3],
  ])
})

test('examples, comments, to-dos and remarks define nothing', () => {
  const rest =
    '```\n- [x] A-002: x\n```\n<!--\n- [x] A-003: x\n-->\n- [ ] Write tests for A-001\n- **A-004**: an open question\n- [ ] READ-ONLY mode'
  expect(read(`- [x] A-001: ${SHALL}\n\n${rest}`).map(({ id }) => id)).toEqual(['A-001'])
})

test('an endless requirement is refused with its place', () => {
  expect(() => read(`\n- [x] A-001: ${'(a. '.repeat(6000)}`)).toThrow(/specs.md:2: A-001 is over 20000/)
})
