import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { sitesOfCase, testSitesIn, withoutTests } from '../../../project/index.js'
import { spliced, withTree } from '../../../syntax/index.js'
import { scratchRepository } from '../../../testing/repository.js'
import { makeScratch } from '../../../workspace/index.js'
import { fixtureNameOf } from '../../format/content.js'
import { loadTasks } from '../../format/load.js'
import { validateTask } from '../../validate.js'
import { Workbench } from '../../workbench.js'
import { symptomOf } from './bug-report.js'
import { copyFinder } from './copies.js'
import { plantTasks } from './plant.js'
import { unitsIn } from './units.js'

const CART = `function lineCost(price, amount) {
  const cost = price * amount
  if (amount > 9) return cost - price
  return cost
}

exports.total = function total(prices, amount) {
  let sum = 0
  for (const price of prices) sum += lineCost(price, amount)
  return sum
}
`
const TESTS = `const { test } = require('node:test')
const { equal } = require('node:assert/strict')
const { total } = require('./cart.js')

test('adds', () => equal(total([3, 4], 3), 21))
test('gives one in ten free', () => equal(total([5], 10), 45))
test('takes one price', () => equal(total([7], 5), 35))
`

const HEAD = TESTS.slice(0, TESTS.indexOf("test('adds"))

async function plant(kind, files = {}, more = {}) {
  const repo = scratchRepository(makeScratch('test'))
  repo.commit('Start', { 'cart.js': CART, 'cart.test.js': TESTS, ...files })
  // Without --test, Node starts one process and not two.
  const line = 'node --test-reporter=junit --test-reporter-destination={junit} cart.test.js'
  const options = {
    kind,
    repo: repo.root,
    test: line,
    size: 2,
    seed: 1,
    limit: 1,
    timeout: 60,
    sandbox: 'off',
    ...more,
  }
  const out = makeScratch('test')
  const planted = await plantTasks({ ...options, out })
  const tasks = planted.tasks.length > 0 ? loadTasks(out) : []
  const seen = (command) =>
    Workbench.with(tasks[0], { sandbox: 'off' }, ({ copy }) => copy.run(command, { timeoutMs: 60_000 }))
  return { planted, tasks, task: tasks[0], seen, again: (seed) => plantTasks({ ...options, out, seed, limit: 1 }) }
}

describe('a bug task', () => {
  let bug
  beforeAll(async () => void (bug = await plant('bug')))

  test('is valid', async () => {
    expect(await validateTask(bug.task, { sandbox: 'off' })).toMatchObject({ valid: true })
  })

  test('reports one case, and not where its faults are', () => {
    expect(bug.task.messy_request).toMatch(/```\nequal\(total\(.*\n```[^]*Expected values/)
    expect(bug.task.messy_request).not.toMatch(/lineCost|cart\./)
  })

  test('comes again with the same seed', async () => {
    expect((await bug.again(1)).tasks).toMatchObject([{ id: bug.task.id, existing: true }])
  })

  test('is grouped by its module', () => expect(fixtureNameOf(bug.task)).toMatch(/\/cart\.js$/))

  test('has as many faults as its size', () => {
    expect(readFileSync(join(bug.task.bench, bug.task.oracle.reference), 'utf8').match(/^\+ /gm)).toHaveLength(2)
  })

  test('leaves no trace of its faults in the history or the visible tests', async () => {
    const line = 'git log --all --format=%s && git status -s && git fsck && node --test >/dev/null'
    expect(await bug.seen(line)).toMatchObject({ exitCode: 0, stdout: 'Initial commit\n' })
  })
})

describe('a rebuild task', () => {
  let rebuild
  beforeAll(async () => {
    const install = 'mkdir -p node_modules/cart && cp cart.js node_modules/cart/'
    rebuild = await plant('rebuild', { '.gitignore': 'node_modules\n', 'zoo.js': '\n' }, { install })
  })

  test('is valid', async () => {
    expect(await validateTask(rebuild.task, { sandbox: 'off' })).toMatchObject({ valid: true })
  })

  test('names its functions', () => expect(rebuild.task.messy_request).toContain('in cart.js:\n\n- lineCost\n- total'))

  test('keeps tests that reach every branch, and hides the others', async () => {
    const { stdout } = await rebuild.seen('cat cart.test.js')
    expect(stdout.match(/^test\(/gm)).toHaveLength(2)
    expect(stdout).toContain('one in ten')
  })

  test('has no removed body in its files, history or build output', async () => {
    const { stdout } = await rebuild.seen('git cat-file --batch-all-objects --batch; grep -RIh "" . node_modules/cart/')
    expect(stdout).toContain('function lineCost')
    expect(stdout).not.toMatch(/price \* amount|return sum/)
  })

  test('has no file time that marks the edit', async () => {
    expect(await rebuild.seen('find cart.js -newer zoo.js')).toMatchObject({ exitCode: 0, stdout: '' })
  })
})

describe('of three functions with one fault each', () => {
  let made
  beforeAll(async () => {
    const tests = `${HEAD.replace('total', 'flag, flip, same')}test('a', () => equal(flag(), true))
test('b', () => equal(flip(1), false))
test('c', () => equal(flip(0), true))
test('d', () => equal(same(1, 1), true))
test('e', () => equal(same(1, 2), false))`
    const code = Object.entries({ 'flag()': 'true', 'flip(a)': '!a', 'same(a, b)': 'a === b' })
      .map(([head, value]) => `exports.${head.slice(0, 4)} = function ${head} {\n  return ${value}\n}\n`)
      .join('')
    made = await plant('bug', { 'cart.js': code, 'cart.test.js': tests }, { size: 1, limit: 3 })
  })

  test('the one that fails only the reported test is dropped, since a special case would pass', () => {
    expect(made.tasks.map(({ source }) => String(source.functions)).toSorted()).toEqual(['flip', 'same'])
    expect(made.planted.dropped).toMatchObject([{ reason: 'only the reported test catches it' }])
  })

  test('another seed starts with another function', async () => {
    expect((await made.again(3)).tasks).toMatchObject([{ id: made.planted.tasks[1].id }])
  })
})

test('no task is made of code that committed build output also holds', async () => {
  const { planted } = await plant('rebuild', { 'dist/cart.js': CART.replaceAll('\n', ';\n  ') })
  expect(planted.tasks).toEqual([])
  expect(planted.dropped).toContainEqual({ reason: 'another file holds a copy of its code', detail: 'dist/cart.js' })
})

const BUNDLE = `function a(t,n){const r=t*n;return n>9?r-t:r}exports.total=(t,n)=>t.reduce((r,e)=>r+a(e,n),0);`

test.each([
  ['build output, though its own lines are short', `${CART}function half(n) { return n / 2 }`, 'dist/a.js'],
  ['a minified bundle, whatever its name', `${BUNDLE.repeat(3)}exports.half=t=>t/2`, 'dist/a.js'],
  ['no file that only calls it', 'half(total(lineCost(1, 2)))', undefined],
])('a function has a copy in %s', async (_name, built, copy) => {
  const source = `${CART}function half(n) { return n / 2 }`
  const units = await withTree('javascript', source, (tree) => unitsIn('cart.js', tree))
  const copyOf = copyFinder(new Map(Object.entries({ 'cart.js': source, 'dist/a.js': built })), units)
  expect(units.map(copyOf)).toEqual([copy, copy, copy])
})

test('a case that needs another test is not taken to catch a second fault', async () => {
  const code = 'exports.total = function total(a) {\n  const b = a + 3\n  return b - 4\n}\n'
  const ordered = `${HEAD}let given
test('sets up', () => void (given = 7))
test('adds', () => equal(total(given), 6))`
  const { planted } = await plant('bug', { 'cart.js': code, 'cart.test.js': ordered })
  expect(planted.tasks).toEqual([])
  expect(planted.dropped).toContainEqual({ reason: 'its case fails when run alone' })
})

test.each([
  ['bug', 'no test that reaches it can be shown in a bug report'],
  ['rebuild', 'a test that catches it cannot be hidden'],
])('where a helper gives tests their inputs and titles, %s says why it made no task', async (kind, reason) => {
  const wrapped = `${HEAD}const { describe } = require('node:test')
const withAmount = (amount, declare) => describe('of ' + amount, () => declare(amount))
describe('total', () => {
  withAmount(3, (amount) => { test('adds', () => equal(total([3, 4], amount), 21)) })
  withAmount(5, (amount) => { test('takes one price', () => equal(total([7], amount), 35)) })
})`
  const { planted } = await plant(kind, { 'cart.test.js': wrapped })
  expect(new Set(planted.dropped.map((each) => each.reason))).toEqual(new Set([reason]))
})

test('a symptom holds no secret', () => {
  vi.stubEnv('SHOP_API_KEY', 'sk-3f9a1c77e0b24d65aa')
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(symptomOf({ message: 'sent sk-3f9a1c77e0b24d65aa' }, { example: '' }, [])).not.toContain('3f9a1c')
})

const MOCHA_DIFF = '\n\n      + expected - actual\n\n      -1\n      +2\n      \n'

test.each([
  ["Node's assert", 'Not equal:\n\n1 !== 2\n', MOCHA_DIFF, 'AssertionError [ERR_ASSERTION]', 'Not equal:\n\n1 !== 2'],
  [
    'chai',
    'expected { a } to equal { a }',
    MOCHA_DIFF,
    'AssertionError',
    `expected { a } to equal { a }${MOCHA_DIFF.trimEnd()}`,
  ],
  ['a throw', 'boom', '\n', 'TypeError', 'boom'],
])("mocha's account of %s is told once", (_name, said, diff, error, once) => {
  const message = `${said}${diff}${error}: ${said}\n    at Context.<anonymous> (a.test.js:3:27)`
  expect(symptomOf({ message }, { example: '' }, [])).toBe(`${error}: ${once}`)
})

test('slips change logic, and never a message or a type', async () => {
  const source = 'def f(a: List[1], b):\n    if not a:\n        raise E("x" + 1)\n    return min(a, b) <= b - 1\n'
  const [{ slips }] = await withTree('python', source, (tree) => unitsIn('a.py', tree))
  const lines = slips.map((slip) =>
    spliced(source, [slip])
      .split('\n')
      .find((line) => !source.split('\n').includes(line)),
  )
  expect(lines.map((line) => line?.trim())).toEqual([
    'if a:',
    'return min(a, b) < b - 1',
    'return max(a, b) <= b - 1',
    'return min(b, a) <= b - 1',
    'return min(a, b) <= b + 1',
    'return min(a, b) <= b',
  ])
})

test.each([
  ['def f():\n    """Doc."""\n    # How.\n    return 1\n', 'def f():\n    """Doc."""\n    raise NotImplementedError\n'],
  ['def f():\n    # How.\n    return 1\n', 'def f():\n    raise NotImplementedError\n'],
])('a stub keeps the docstring, and no comment of the body', async (source, stubbed) => {
  const [{ stub }] = await withTree('python', source, (tree) => unitsIn('a.py', tree))
  expect(spliced(source, [stub])).toBe(stubbed)
})

test.each([
  [
    'python',
    'class A(T):\n    def test_a(self):\n        1\n\n    def test_b(self):\n        2\n',
    't.A > test_a[1]',
    'class A(T):\n    def test_b(self):\n        2\n',
  ],
  [
    'python',
    'x = 1\r\n\r\n# About A.\r\nclass A(T):\r\n    def test_a(self):\r\n        1\r\n\r\ndef test_b(): 2\r\n',
    't.A > test_a',
    'x = 1\r\n\r\ndef test_b(): 2\r\n',
  ],
  [
    'javascript',
    "it('b', () => {})\n\ndescribe('g', () => {\n  for (const n of all) it(`a ${n}`, () => {})\n})\n",
    'f.js > g > a 7',
    "it('b', () => {})\n",
  ],
] as const)('a hidden test leaves no gap or empty group in %s', async (language, source, id, left) => {
  const sites = await withTree(language, source, testSitesIn)
  expect(withoutTests(source, sites, sitesOfCase(sites, id))).toBe(left)
})

test.each([
  ['1 != 2\n    at inner (src/cart.js:3:1)', '1 != 2'],
  ['TypeError: inner() takes 2 arguments', undefined],
  ['cannot read src/cart.js', undefined],
  ["ENOENT, open '/tmp/intentbench-1/copy-aB3dE9/repo/data/a.json'", "ENOENT, open './data/a.json'"],
])('the symptom of "%s" never names the place', (message, symptom) => {
  expect(symptomOf({ message }, { example: 'total(1)' }, [{ name: 'inner', path: 'src/cart.js' }])).toBe(symptom)
})
