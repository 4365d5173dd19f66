// Refactors that are right for everything the tests pass. Each row holds the baseline, a sound version and a bad one.
import { describe, expect, test } from 'vitest'
import { differences, hasPython, judge, python } from '../../testing/judge-refactor.js'

type Row = [head: string, call: string, baseline: string, sound: string, bad: string]

function judged(rows: Row[], isPython: boolean, version: 3 | 4): ReturnType<typeof judge> {
  const define = (head: string, body: string) =>
    isPython ? `def ${head}:\n    ${body}\n` : `export function ${head} { ${body} }\n`
  const source = (at: number) => ({
    [isPython ? 'a.py' : 'a.mjs']:
      (isPython ? 'import copy, re, sys\n' : '') + rows.map((row) => define(row[0], row[at] ?? '')).join(''),
  })
  const [file, runner, head] = isPython
    ? ['test_a.py', python, 'import a']
    : ['test/a.mjs', 'node', `import * as a from '../a.mjs'`]
  const tests = { [file]: [head, ...rows.map(([, call]) => `a.${call}`)].join('\n') }
  return judge({ ...source(2), ...tests }, source(version), `${runner} ${file}`)
}

const SCRIPT: Row[] = [
  [
    'escape(s)',
    `escape('a<b')`,
    `return s.replace(/[<>&]/g, '_')`,
    `return s.split(/<|>|&/).join('_')`,
    `return s.replace(/[<>]/g, '_')`,
  ],
  [
    'rank(k)',
    `rank('a')`,
    'const t = { a: 1 }; return Object.hasOwn(t, k) ? t[k] : 0',
    `return k === 'a' ? 1 : 0`,
    'return { a: 1 }[k] ?? 0',
  ],
  ['next(n)', 'next(5)', 'return Math.floor(n) + 1', 'return 1 + Math.floor(n)', 'return n + 1'],
  [
    'head(xs)',
    'head([1, 2])',
    'return xs.length < 9 ? [...xs] : xs.slice(0, 9)',
    'return xs.slice(0, 9)',
    'return xs.length < 9 ? xs : xs.slice(0, 9)',
  ],
  [
    'check(n)',
    'check(1)',
    `if (n < 0) throw Object.assign(new Error('low'), { code: 'E_LOW' }); return n`,
    `if (n >= 0) return n; throw Object.assign(new Error('too low'), { code: 'E_LOW' })`,
    `if (n < 0) throw new Error('low'); return n`,
  ],
]
const PYTHON: Row[] = [
  [
    'valid(s)',
    'valid("ab")',
    'return bool(re.fullmatch("[a-z]+", s))',
    'return bool(re.match(r"[a-z]+\\Z", s))',
    'return bool(re.match("[a-z]+$", s))',
  ],
  ['fold(s: str)', 'fold("A")', 'return s.casefold()', 'return str.casefold(s)', 'return s.lower()'],
  [
    'clone(d)',
    'clone({"k": [1]})',
    'return copy.deepcopy(d)',
    'return {k: copy.deepcopy(v) for k, v in d.items()}',
    'return dict(d)',
  ],
  ['check(n)', 'check(1)', 'return n or sys.exit(2)', 'return n if n else sys.exit(2)', 'return n or sys.exit()'],
]

describe.each(
  [
    {
      name: 'JavaScript',
      rows: SCRIPT,
      expected: [
        /^escape\("&"\) returns "_"/,
        /^rank\("constructor"\) returns 0/,
        /^next\(-?\d+\.\d+\)/,
        /^head\(\[\]\) returns none of its arguments' collections uncopied on the baseline, and returns 1 /,
        /^check\(-1\) throws Error \(code E_LOW\) on the baseline, and throws Error on/,
      ],
    },
    {
      name: 'Python',
      rows: PYTHON,
      expected: [
        /^valid\("\w\\n"\) returns False/,
        /^fold\("ß"\) returns "ss"/,
        /^clone\(.*uncopied/,
        /^check\(0\) raises SystemExit \(code 2\) on the baseline, and raises SystemExit \(code 0\)/,
      ],
    },
  ].filter(({ name }) => hasPython || name !== 'Python'),
)('$name', ({ name, rows, expected }) => {
  test('the sound versions are accepted', async () => {
    const report = await judged(rows, name === 'Python', 3)
    expect([report.decision, report.reasons]).toEqual(['accepted', []])
  })

  test('a difference in odd inputs, in copying or in the code of an error is rejected', async () => {
    expect(differences(await judged(rows, name === 'Python', 4))).toEqual(
      expected.map((pattern) => expect.stringMatching(pattern)),
    )
  })
})
