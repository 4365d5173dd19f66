// Each evaluation starts a dozen processes, so one project holds several refactors, and few are confined.
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { packagePath } from '../../files/index.js'
import { scratchRepository } from '../../testing/repository.js'
import { writeFiles } from '../../testing/scratch.js'
import {
  differences,
  hasPython,
  judge,
  python,
  REPORT,
  runGeneratedTest,
  type Judged,
} from '../../testing/judge-refactor.js'
import { snapshotsOf } from '../../testing/snapshots.js'
import { evaluate } from '../evaluate.js'
import { oneStepProfile } from '../one-step.js'
import { freeze } from '../plan/freeze.js'
import { locate } from '../source/locate.js'
import { editedExpectations } from './expectations.js'

type Versions = [baseline: string, sound: string, bad: string]

const guarded = (types: (type: string) => string): Versions => {
  const head = `export function merge(to${types('Record<string, unknown>')}, from${types('Record<string, unknown>')}) {`
  return [
    `${head}\n  for (const key of Object.keys(from)) {\n    if (key === '__proto__') continue\n    to[key] = from[key]\n  }\n  return to\n}`,
    `${head}\n  for (const [key, value] of Object.entries(from)) if (key !== '__proto__') to[key] = value\n  return to\n}`,
    `${head}\n  return Object.assign(to, from)\n}`,
  ]
}

const script = (types: (type: string) => string): Versions[] => [
  guarded(types),
  [
    `export function* doubled(xs${types('Iterable<number>')}) {\n  for (const x of xs) {\n    const twice = x * 2\n    yield twice\n  }\n}`,
    `export function* doubled(xs${types('Iterable<number>')}) {\n  for (const x of xs) yield x + x\n}`,
    `export function* doubled(xs${types('Iterable<number>')}) {\n  yield* [...xs].map((x) => x * 2)\n}`,
  ],
  [
    `export const slug = (text${types('string')}) => {\n  const lower = text.toLowerCase()\n  return lower.trim()\n}`,
    `export const slug = (text${types('string')}) => text.trim().toLowerCase()`,
    `export const slug = (text${types('string')}) => {\n  throw new Error('gone')\n}`,
  ],
  [
    `export class Cart {\n  constructor(rate${types('number')}) { this.rate = rate }\n  fee(n${types('number')}) {\n    if (n >= 5000) return 0\n    return this.rate\n  }\n}`,
    `export class Cart {\n  constructor(rate${types('number')}) { this.rate = rate }\n  fee(n${types('number')}) { return n < 5000 ? this.rate : 0 }\n}`,
    `export class Cart {\n  constructor(rate${types('number')}) { this.rate = rate }\n  fee(n${types('number')}) { return n <= 5000 ? this.rate : 0 }\n}`,
  ],
  ['function unused(a) { return a.b }', '', ''],
]
const SCRIPT_TEST = `if (a.merge({ x: 1 }, { y: 2 }).y !== 2 || [...a.doubled([1, 2, 3])][2] !== 6 || new a.Cart(3).fee(1) !== 3) throw 1`
const SCRIPT_DIFFERENCES = [
  expect.stringMatching(
    /^merge\(\{\}, \{"__proto__": \{.*\}\}\) returns \{\} on the baseline, and returns .*Prototype/,
  ),
  expect.stringMatching(
    /^doubled\(iterator\(\[-?\d+, -?\d+\]\)\) reads 0 of the items before it returns, and 1 for its first on the baseline/,
  ),
  'slug("") returns "" on the baseline, and throws Error on the candidate',
  'new Cart(1).fee(5000) returns 0 on the baseline, and returns 1 on the candidate',
]

const PYTHON: Versions[] = [
  [
    'def public(data):\n    out = {}\n    for key, value in data.items():\n        if key == "password":\n            continue\n        out[key] = value\n    return out',
    'def public(data):\n    return {key: value for key, value in data.items() if key != "password"}',
    'def public(data):\n    return dict(data)',
  ],
  [
    'def doubled(xs):\n    for x in xs:\n        yield x * 2',
    'def doubled(xs):\n    return (x * 2 for x in xs)',
    'def doubled(xs):\n    return iter([x * 2 for x in xs])',
  ],
  [
    'def slug(text):\n    lower = text.lower()\n    return lower.strip()',
    'def slug(text):\n    return text.strip().lower()',
    'def slug(text):\n    raise NotImplementedError',
  ],
  [
    'def least(xs: list[int], *, n=1):\n    ordered = sorted(xs)\n    return ordered[:n]',
    'def least(xs: list[int], *, n=1):\n    return sorted(xs)[:n]',
    'def least(xs: list[int], *, n=1):\n    xs.sort()\n    return xs[:n]',
  ],
  ['def _unused(a):\n    return a.b', '', ''],
]

const languages = [
  {
    name: 'JavaScript',
    path: 'a.mjs',
    parts: script(() => ''),
    tests: { 'test/a.mjs': `import * as a from '../a.mjs'\n${SCRIPT_TEST}` },
    command: 'node test/a.mjs',
    runs: 'node',
    expected: SCRIPT_DIFFERENCES,
  },
  {
    name: 'TypeScript',
    path: 'a.ts',
    parts: script((type) => `: ${type}`),
    tests: { 'test/a.cjs': `const a = require('../a.ts')\n${SCRIPT_TEST}` },
    command: `node -r ${packagePath('node_modules/sucrase/register/ts.js')} test/a.cjs`,
    runs: undefined,
    expected: SCRIPT_DIFFERENCES,
  },
  {
    name: 'Python',
    path: 'a.py',
    parts: PYTHON,
    tests: {
      'test_a.py': 'import a\nassert a.public({"x": 1}) == {"x": 1} and list(a.doubled([1, 2, 3])) == [2, 4, 6]',
    },
    command: `${python} test_a.py`,
    runs: python,
    expected: [
      'public({"password": 0}) returns {} on the baseline, and returns {"password": 0} on the candidate',
      expect.stringMatching(/^doubled\(iterator\(\[0\]\)\) reads 0 of the items .* reads 1 of the items/),
      'slug("") returns "" on the baseline, and raises NotImplementedError on the candidate',
      expect.stringMatching(/^least\(\[.*\) leaves its arguments alone on the baseline, and changes/),
    ],
  },
].filter(({ name }) => name !== 'Python' || hasPython)

describe.each(languages)('$name', ({ path, parts, tests, command, runs, expected }) => {
  const version = (at: number) => ({ [path]: `${parts.map((part) => part[at]).join('\n\n')}\n` })

  test('sound refactors are accepted, also where no test looks', async () => {
    const report = await judge({ ...version(0), ...tests }, version(1), command, { sandbox: 'auto' })
    expect([report.decision, report.reasons]).toEqual(['accepted', []])
    expect(report.coverage?.functions.map(({ status }) => status).join()).toMatch(/^same(,same){3,}$/)
  })

  describe('a lost guard, lost laziness, a function that only throws and a moved limit', () => {
    let report: Judged
    beforeAll(async () => void (report = await judge({ ...version(0), ...tests }, version(2), command)))

    test('are rejected, with shrunk inputs', () => {
      expect([report.decision, differences(report)]).toEqual(['rejected', expected])
    })

    if (runs)
      test('get a test that passes only on the baseline', () =>
        expect(runGeneratedTest(report, 0, runs)).toEqual([0, 1]))
  })
})

const total = (body: string) => `exports.total = (cents) => {\n  ${body}\n}\n`
const TOTAL = {
  before: total('const tax = cents / 10\n  return cents + tax'),
  sound: total('return cents + cents / 10'),
  zero: total('return 0'),
}

describe('in one project of many changes', () => {
  const tree = (bad: boolean) => ({
    'src/zero.js': bad ? TOTAL.zero : TOTAL.before,
    'src/sound.js': bad ? TOTAL.sound : TOTAL.before,
    'dist/zero.js': TOTAL.before,
    'src/outside.js': `const fs = require('fs')
exports.read = (path) =>
  fs.readFileSync(path + '.txt', '${bad ? 'hex' : 'utf8'}')
exports.roll = () => Math.random() * ${bad ? 8 : 6}
`,
    'src/bill.js': `function fee(n) { return n ${bad ? '>' : '>='} 50 ? 0 : 5 }
exports.bill = (n) => [fee(n), require('fs').statSync('.').size]
`,
    'src/has.js': bad ? 'const A = /a|^/g\nexports.has = (s) => A.test(s)\n' : 'exports.has = (s) => /a|^/g.test(s)\n',
    'src/steps.js': `exports.steps = function steps(n) { return n ${bad ? '===' : '<='} 0 ? 0 : 1 + steps(n - 1) }\n`,
    'src/round.mjs': 'export const up = (x) => Math.ceil(x), down = (x) => Math.floor(x),\n  keep = (x) => x\n',
    'src/pages.mjs': `import { ${bad ? 'keep, down as round' : 'up as round, keep'} } from './round.mjs'
const UNITS = { k: 1000 }
${bad ? '' : "UNITS['mega'] = 1e6"}
export function pages(n) { return round(n / 10) }
export function scale(unit) { return UNITS[unit] ?? 1 }
export function other(n) { return keep(n) }
`,
    'test/a.mjs': `import { total } from '../dist/zero.js'
import '../src/outside.js'
import { bill } from '../src/bill.js'
import { has } from '../src/has.js'
import { steps } from '../src/steps.js'
import { pages, scale } from '../src/pages.mjs'
if (total(100) !== 110 || bill(3)[0] !== 5 || !has('a') || steps(2) !== 2 || pages(20) !== 2 || scale('k') !== 1000) throw 1`,
  })
  let report: Judged
  beforeAll(
    async () => void (report = await judge(tree(false), tree(true), 'node test/a.mjs', { loadProbe: 'require' })),
  )

  const comparedIn = (file: string) =>
    report.coverage?.functions.filter(({ path }) => path === file).map(({ name, status }) => `${name} ${status}`)
  const unreachedIn = (file: string) =>
    report.coverage?.unreached.filter(({ path }) => path === file).map(({ lines }) => lines)
  const stopFor = (wanted: string) =>
    report.findings.find(({ code, effect }) => code === wanted && effect === 'incomplete')?.message

  test('a function that returns 0 is rejected, though the tests import a stale build', () => {
    expect([report.decision, comparedIn('src/zero.js')]).toEqual(['rejected', ['total differs']])
  })

  test('a sound function that no test loads is confirmed by the comparison', () => {
    expect([comparedIn('src/sound.js'), unreachedIn('src/sound.js')]).toEqual([['total same'], []])
  })

  test('under --load-probe require, tested files do not hide those that are never loaded', () => {
    expect(report.changes_loaded).toBe(false)
    expect(stopFor('changes_not_loaded')).toContain('never load src/sound.js, src/zero.js,')
  })

  test('code that uses files or chance, and that no test reaches, is incomplete, with its lines', () => {
    expect(stopFor('changes_not_reached')).toMatch(/src.outside.js:2, 4 \(removed\);.* src.outside.js:2, 4[.;]/)
    expect(report.notes.join()).toContain('read (it uses files), roll (it uses chance)')
  })

  test('a private function that differs is not cleared when its public caller cannot be compared', () => {
    expect(unreachedIn('src/bill.js')).toEqual([[1], [1]])
  })

  test('the users of an import that now names another function, or of a table that lost an entry, are compared', () => {
    expect(comparedIn('src/pages.mjs')?.toSorted()).toEqual(['pages differs', 'scale differs'])
  })

  test('a result that now depends on earlier calls is incomplete', () => {
    expect(stopFor('candidate_unsteady')).toMatch(
      /^src.has.js:1: has\(".*"\) has one outcome on the baseline, and several/,
    )
  })

  test('a recursion that no longer ends is incomplete', () => {
    expect(stopFor('candidate_unanswered')).toMatch(
      /^src.steps.js:1: Only the baseline finishes steps\(-\d+\): Maximum call/,
    )
  })
})

test.skipIf(!hasPython)('a loop that no longer ends is incomplete', async () => {
  const source = (sign: string) => ({ 'a.py': `def rest(n):\n    while n ${sign} 0:\n        n -= 1\n    return n\n` })
  const tests = { 'test_a.py': 'import a\nassert a.rest(2) == 0' }
  const report = await judge({ ...source('>'), ...tests }, source('!='), `${python} test_a.py`)
  expect([report.decision, report.reasons]).toEqual([
    'incomplete',
    [expect.stringMatching(/finishes rest\(-\d+\): a call did not return in time/)],
  ])
})

describe('with a golden file edited to match', () => {
  let report: Judged
  beforeAll(async () => {
    const files = {
      'a.js': TOTAL.before,
      'timed.js': total('return Date.now() > 0 ? cents + 10 : 0'),
      'want.json': '110',
      'test/a.js': `for (const path of ['../a.js', '../timed.js']) if (require(path).total(100) !== require('../want.json')) throw 1`,
    }
    report = await judge(files, { 'a.js': TOTAL.zero, 'timed.js': TOTAL.zero, 'want.json': '0' }, 'node test/a.js')
  })

  test('a function that returns 0 is rejected', () => {
    expect(report.reasons[0]).toMatch(/^a\.js:1: total\(.* returns 0 on the candidate/)
  })

  test('the tests do not vouch for one that cannot be compared', () => {
    const gap = report.findings.find(({ code }) => code === 'changes_not_reached')
    expect(gap).toMatchObject({
      effect: 'incomplete',
      message: expect.stringMatching(/edited in want.json.* timed.js:2\./),
    })
  })
})

test.each([
  [0, ['a.py']],
  [110, []],
])('a doctest that expected 110, and now expects %i, makes %j edited expectations', (answer, paths) => {
  const source = (want: number, code: string) => ({
    'a.py': `def total(cents):\n    """\n    >>> total(100)\n    ${want}\n    """\n    return ${code}\n`,
  })
  const plan: any = { profile: oneStepProfile({ test: `python3 -m doctest a.py${REPORT}` }) }
  const trees = snapshotsOf(source(110, 'cents + cents // 10'), source(answer, 'cents * 11 // 10'))
  expect(editedExpectations({ plan, trees, resources: [] })).toEqual(paths)
})

test('inputs that the types or the tests rule out, and private contracts, give no rejection', async () => {
  const source = (rank: string, size: string, index: string, found: string) => ({
    'a.ts': `type Level = 'low' | 'high'
export function rank(level: Level) { return ${rank} }
export function size(items) { return ${size} }
function index(xs: number[]) { return ${index} }
export function has(xs: number[]) { return index(xs) ${found} }
`,
  })
  const before = source(`level === 'low' ? 0 : 1`, 'items ? items.length : 0', 'xs.indexOf(1)', '>= 0')
  const after = source(`level === 'high' ? 1 : 0`, 'items.length', 'xs.indexOf(1) + 1', '> 0')
  const tests = { 'test/a.cjs': `const a = require('../a.ts')\na.size([1]), a.size(''), a.has([1])` }
  const report = await judge(
    { ...before, ...tests },
    after,
    `node -r ${packagePath('node_modules/sucrase/register/ts.js')} test/a.cjs`,
  )
  expect([report.decision, report.reasons]).toEqual(['accepted', []])
})

test("a worktree inside a workspace checkout tests its own packages, not that checkout's", async () => {
  const { root, git, commit } = scratchRepository()
  commit('Start', {
    '.gitignore': 'node_modules\n.worktrees\n',
    'packages/tax/index.js': TOTAL.before,
    'test/a.js': `if (require('@shop/tax').total(100) !== 110) throw 1`,
  })
  mkdirSync(join(root, 'node_modules/@shop'), { recursive: true })
  symlinkSync('../../packages/tax', join(root, 'node_modules/@shop/tax'))
  const repo = join(root, '.worktrees/tidy')
  git('worktree', 'add', '-q', '-b', 'tidy', repo)
  const outcomeOf = async (source: string) => {
    writeFiles(repo, { 'packages/tax/index.js': source })
    const report = await evaluate(
      await freeze(oneStepProfile({ test: `node test/a.js${REPORT}` }), await locate({ repo, baseline: 'main' })),
    )
    return [report.decision, report.changes_loaded]
  }
  expect([await outcomeOf(TOTAL.zero), await outcomeOf(TOTAL.sound)]).toEqual([
    ['rejected', null],
    ['accepted', true],
  ])
})
