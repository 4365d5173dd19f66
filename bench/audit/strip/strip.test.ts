import { expect, test } from 'vitest'
import { languageOf, syntaxErrorsIn, withTree } from '../../syntax/index.js'
import { wholeFile } from '../inventory/regions.js'
import { strip } from './strip.js'
import { wordOverlap } from './vocabulary.js'

const TEXT = 'The system shall cap pending entries at a maximum length, sort them, and continue on error.'

async function stripped(file: string, source: string, text = TEXT, words: string[] = []) {
  const options = { text, ids: ['CAP-UI-001'], words, modules: new Set(['app']) }
  const { excerpts, leaks, ...rest } = await strip([{ file, source, regions: [wholeFile(source)] }], options)
  const code = excerpts[0].stripped
  const language = languageOf(file)
  if (language) expect(await withTree(language, `${code}\n`, syntaxErrorsIn), code).toEqual([])
  return { code, leaks: leaks.map(({ kind, text: leak }) => `${kind} ${leak}`), ...rest }
}

test.each([
  [
    'a.ts',
    'function capEntries(pendingList: Entry[], max: number) { return pendingList.slice(0, max) }',
    'function n1(n2: N3[], n4: number) { return n2.slice(0, n4) }',
  ],
  ['a.js', 'const n1 = 1, max = Math.max(n1, a.pending)', 'const n1 = 1, n2 = Math.max(n1, a.n3)'],
  [
    'a.js',
    'const { length } = a.sort(); use({ length }); throw new Error()',
    'const { length: n1 } = a.sort(); use({ length: n1 }); throw new Error()',
  ],
  ['a.js', 'const CAPS = { pending: 1 }; f(CAPS[kind])', 'const N1 = { pending: 1 }; f(N1[kind])'],
  ['a.js', "f(a.pending, a['pending'])", "f(a.pending, a['pending'])"],
  [
    'a.js',
    "import { capIt } from 'lib'; import { capAll } from './b'; capIt({ pending: capAll })",
    "import { capIt } from 'lib'; import { n1 } from './b'; capIt({ pending: n1 })",
  ],
  [
    'a.jsx',
    'const v = <input maxLength={cap}><Entry pending /></input>',
    'const v = <input maxLength={n1}><N2 n3 /></input>',
  ],
  ['a.js', 'const CAP_UI_001 = "see CAP-UI-001"', 'const N1 = "see REF2"'],
  [
    'a.py',
    'def cap(entries, max):\n    """Caps."""\n    return f"{max}", sorted(entries)\nx = max(cap(entries=1), 2)',
    'def n1(n2, n3):\n    ""\n    return f"{n3}", sorted(n2)\nx = max(n1(n2=1), 2)',
  ],
  [
    'a.py',
    'import os\nfrom app import cap_all\nos.error(cap_all, pending=1)',
    'import os\nfrom app import n1\nos.error(n1, pending=1)',
  ],
  [
    'a.go',
    'package a\nimport "sort"\nfunc CapAll(entries []int) error { sort.Ints(entries); return f(cap(entries)) }',
    'package a\nimport "sort"\nfunc N1(n2 []int) error { sort.Ints(n2); return f(cap(n2)) }',
  ],
  [
    'a.rs',
    'fn cap(pending: Vec<u8>) { println!("{pending:?} {}", pending.len()) }\n#[cfg(test)]\nmod tests { fn caps() {} }',
    'fn n1(n2: Vec<u8>) { println!("{n2:?} {}", n2.len()) }',
  ],
  [
    'A.java',
    'class Cap { int pending; int f(int[] a) { int length = a.length; return this.pending + length; } }',
    'class N1 { int n2; int f(int[] a) { int n3 = a.length; return this.n2 + n3; } }',
  ],
  [
    'a.c',
    '#define CAP (max_entries + 1)\nint f(struct q *p) { return p->pending > CAP; }',
    '#define N1 (n3 + 1)\nint f(struct q *p) { return p->n2 > N1; }',
  ],
  ['a.js', 'const _n1 = 1, _cap = 2', 'const _n1 = 1, _n2 = 2'],
  ['a.py', 'X = 5\n"""Cap the entries."""', 'X = 5\n""'],
  ['a.sh', '# @spec CAP-UI-001\ncap=3 # the cap\necho "$cap"; continue', 'n1=3\necho "$n1"; continue'],
])('%s: %j', async (file, source, expected) => {
  expect((await stripped(file, source)).code).toBe(expected)
})

test('a comment that echoes or cites goes whole, and one about the implementation stays', async () => {
  const source =
    '// @spec CAP-UI-001\nfunction f() {\n  // We hold\n  // the entries down.\n  g() // as in OTHER-002\n\n  // A heap would be slower.\n  h()\n}'
  expect((await stripped('a.js', source)).code).toBe('function f() {\n  g()\n\n  // A heap would be slower.\n  h()\n}')
})

test('tests inside a production file never reach B', async () => {
  const source = "f()\nif (import.meta.vitest) {\n  it('keeps ten', () => {})\n}"
  expect((await stripped('a.ts', source)).code).toBe('f()')
})

test('strings, paths and names that must stay are flagged', async () => {
  const { leaks } = await stripped('src/cap.js', "log('too many entries', 'fine', a.sort())")
  expect(leaks).toEqual(['string too many entries', 'name sort', 'path src/cap.js'])
})

test('the project adds words of its own', async () => {
  expect((await stripped('a.js', 'f(backlog)', TEXT, ['backlogs'])).code).toBe('f(n1)')
})

test('a name means the same in every file', async () => {
  const file = (name: string, source: string) => ({ file: name, source, regions: [wholeFile(source)] })
  const { excerpts } = await strip([file('a.js', 'cap(pending)'), file('b.js', 'pending(cap)')], {
    text: TEXT,
    ids: [],
    words: [],
    modules: new Set(),
  })
  expect(excerpts.map((excerpt) => excerpt.stripped)).toEqual(['n1(n2)', 'n2(n1)'])
})

test('an ID goes wherever it is one, and code that only looks like one stays', async () => {
  const source = "f(api.v1, page-1, 0x001, freq1, { 'REQ-1': 1, 'X-001': 2 }['REQ-1'], 'see req 1', checkReq1)"
  const options = { text: 'Nothing.', ids: ['API-V1', 'PAGE-1', 'X-001', 'REQ-1'], words: [], modules: new Set() }
  const { excerpts } = await strip([{ file: 'a.js', source, regions: [wholeFile(source)] }], options)
  expect(excerpts[0].stripped).toBe("f(api.v1, page-1, 0x001, freq1, { 'REF1': 1, 'REF2': 2 }['REF1'], 'see REF3', n1)")
})

test('a chain deeper than the call stack is stripped', async () => {
  expect((await stripped('a.js', `a${'.cap'.repeat(8000)}`)).code).toBe(`a${'.n1'.repeat(8000)}`)
})

test('overlap is the share of content words that one sentence repeats', () => {
  const text = 'The system shall cap pending entries nightly.'
  expect(wordOverlap(text, 'It shall log.\nThe system shall be capping a pending entry.')).toBe(0.75)
  expect(wordOverlap(text, 'It shall cap.\nIt is pending.\nIt has entries.\nIt runs nightly.')).toBe(0.25)
  expect(wordOverlap(text, 'When asked, the system shall do it.')).toBe(0)
})
