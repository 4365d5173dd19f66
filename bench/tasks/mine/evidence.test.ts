import { expect, test } from 'vitest'
import type { TestRun } from '../../project/test-runners/run-tests.js'
import { checkFrom, whyRejected } from './evidence.js'

/** `a B c?` is a report in which a passed, b failed and c was skipped. A number is an exit code with no report. */
function runOf(outcome: string | number): TestRun {
  const base = { timedOut: false, durationMs: 1, output: '' }
  if (typeof outcome === 'number') return { ...base, exitCode: outcome, report: { state: 'exit-code-only' } } as TestRun
  if (outcome === '') return { ...base, exitCode: 1, report: { state: 'unusable', problem: '' } } as TestRun
  const cases = outcome.split(' ').map((word) => ({
    id: word[0].toLowerCase(),
    status: word.endsWith('?') ? 'skipped' : /[A-Z]/.test(word) ? 'failed' : 'passed',
  }))
  return { ...base, exitCode: Number(/[A-Z]/.test(outcome)), report: { state: 'read', cases } } as TestRun
}

const runsOf = (before: (string | number)[], after: (string | number)[]) => ({
  before: before.map(runOf),
  after: after.map(runOf),
})

test.each([
  [[1, 1], [0, 0], undefined],
  [[0], [], 'pass before'],
  [[1], [1], 'fail after'],
  [[], [1], 'fail after'],
  [[], [''], 'fail after'],
  [[], ['a B'], undefined],
  [[1], [0, 1], 'flaky'],
  [[1, 0], [0, 0], 'flaky'],
  [['a B', 'a B'], ['a b', 'a b'], undefined],
  [['', ''], ['a b', 'a b'], undefined],
  [['F', 'F'], ['a b', 'a b'], undefined],
  [['a b?'], [], 'pass before'],
  [['a K'], ['a K'], 'pass before'],
  [['a b? K'], ['a b K'], 'pass before'],
  [['a B'], ['a B'], 'fail after'],
  [['a B'], ['A b'], 'fail after'],
  [['F'], ['a B'], 'fail after'],
  [['a B'], [''], 'fail after'],
  [['A B'], ['a b', 'a B'], 'flaky'],
  [['A B', 'A b'], ['a b', 'a b'], 'flaky'],
])('before %j and after %j: %s', (before, after, reason) => {
  expect(whyRejected(runsOf(before, after), new Set(['k']))?.reason).toEqual(reason && expect.stringContaining(reason))
})

test('the check lists the fixed tests first, keeps repeats, and leaves out what never passed', () => {
  const runs = runsOf(['a a B K s?', 'a a B K s?'], ['a a b K s?', 'a a b K s?'])
  expect(checkFrom('line', runs, [])).toEqual({ run: 'line', other_tests_may_fail: true, tests: ['b', 'a', 'a'] })
})

test("a list that must be cut keeps the commit's own tests", () => {
  const ids = [...Array.from({ length: 3000 }, (_, n) => `${'tests.old'.repeat(10)} > ${n}`), 'tests.test_new > adds']
  const cases = ids.map((id) => ({ id, status: 'passed' }))
  const after = [{ ...runOf('a'), report: { state: 'read', cases } } as TestRun]
  const { tests } = checkFrom('line', { before: [runOf('F')], after }, ['tests/test_new.py'])
  expect([tests.length < ids.length, tests[0]]).toEqual([true, 'tests.test_new > adds'])
})

test('a file that could not load is fixed, though the report left it out', () => {
  const before = [{ ...runOf('a'), exitCode: 1 }]
  expect(whyRejected({ before, after: [runOf('a b')] }, new Set())).toBeUndefined()
  expect(whyRejected({ before, after: [runOf('a')] }, new Set())?.reason).toContain('pass before')
})

test('a run that fails with no report is quoted', () => {
  const run = { ...runOf(1), output: "> mocha\n\nError: Cannot find module 'should'\n    at x" }
  expect(whyRejected({ before: [], after: [run] }, new Set())?.detail).toBe(
    "the command exited 1: Error: Cannot find module 'should'",
  )
})
