import { describe, expect, test } from 'vitest'
import { levelAt, repeatedP } from '../../stats/looks.js'
import { planOf, simulateRun, suiteOf } from '../../testing/simulated-runs.js'
import { settingsSchema } from '../define/settings.js'
import { looksOf } from '../plan/looks.js'
import { budgetAdvice, describeAdvice } from '../plan/split.js'
import { mergeSources } from '../store/merge.js'
import { judgeRun } from './outcome.js'
import { summarize } from './summary.js'
import { pairRuns } from './two-runs.js'

const EARLY = { stopEarly: true }
const plan = planOf(30, 2)
const bill = { tokens: 10, costUsd: 0.5 }
const status = (passes) => ({ status: passes ? 'passed' : 'failed', bill })
const clear = (_, arm) => status(arm === 'B')
const equal = (task) => status(task % 2)
const tasksAt = (look) => [...looksOf(plan)[look - 1].tasks].map((id) => Number(id.slice(1)))
const stopOf = (...run) => suiteOf(simulateRun(...run)).stopEarly
const gatesOf = (run, gates) => judgeRun(summarize(run), run.plans, { gates, mockChosen: false })

test('the adjusted p crosses 0.05 at the published levels of three looks', () => {
  expect([1, 2, 3].map(levelAt)).toEqual([0.00052, 0.0141, 0.0451].map((level) => expect.closeTo(level, 4)))
  for (const look of [1, 2, 3]) expect(repeatedP(levelAt(look), look)).toBeCloseTo(0.05, 6)
  expect([repeatedP(0, 1), repeatedP(1, 3)]).toEqual([expect.closeTo(0, 12), 1])
})

describe('a run that the rule stops', () => {
  const run = simulateRun(plan, clear, EARLY)

  test('is complete, and says what it saved', () => {
    const { partial, suites } = summarize(run)
    expect([partial, suites.suite.neverRan, run.records.length]).toEqual([false, 0, 40])
    expect(suites.suite.notes[0]).toMatch(/look 1 of 3, after 10 of 30 tasks.*saved 80 trials \(67%\), about \$40\.00/)
  })

  test('has a wider interval than its records alone would give', () => {
    // t(9) at the first look's level is 5.26, and 2.26 at 5%.
    expect(suiteOf(run).comparisons[0].low).toBeCloseTo(1 - 0.526, 2)
    expect(suiteOf({ ...run, plans: [] }).comparisons[0].low).toBeCloseTo(1 - 0.226, 2)
  })

  test('passes its gates, which say what they rest on', () => {
    const { overall, gates } = gatesOf(run, { failIfWorse: true, requireBetter: true, minPassRate: 0.9 })
    expect(overall).toBe('passed')
    expect(gates.at(-1).message).toContain('stopped early, after 10 of 30 tasks')
  })

  test('is partial while a trial of its look is missing', () => {
    expect(summarize({ ...run, records: run.records.slice(1) }).partial).toBe(true)
  })

  test('stays stopped when only some of its arms are analysed', () => {
    expect(summarize(run, { arms: ['A'] }).partial).toBe(false)
  })

  test('lacks no task when compared with a full run', () => {
    const paired = pairRuns(simulateRun({ ...plan, run: 'old' }, clear), run, { arms: ['B'] })
    expect(gatesOf(paired, { failIfWorse: true }).overall).toBe('passed')
  })

  test('has nothing to resume, and cannot grow', () => {
    expect(simulateRun(plan, clear, EARLY, run).records).toHaveLength(40)
    expect(() => simulateRun(planOf(30, 3), clear, EARLY, run)).toThrow(/repeats rose from 2 to 3.*planned before/)
  })
})

test('the rule cannot be added to a run with results, nor to a shard', () => {
  expect(() => simulateRun(plan, equal, EARLY, simulateRun(plan, equal))).toThrow('it began without --stop-early')
  expect(() => simulateRun(plan, equal, { ...EARLY, shard: { index: 1, count: 2 } })).toThrow('Use --queue')
})

test('equal arms stop for futility at the second look, but go on under --max-regression', () => {
  const futile = simulateRun(plan, equal, EARLY)
  expect(suiteOf(futile).stopEarly).toMatchObject({ look: 2, reason: 'futility' })
  const gated = { ...EARLY, gates: { maxRegression: 0.1 } }
  for (const earlier of [undefined, futile])
    expect(stopOf(plan, equal, gated, earlier)).toMatchObject({ look: 3, reason: null })
})

test('a drop that may be within --max-regression does not stop the run', () => {
  const worse = (_, arm) => status(arm === 'A')
  const looks = [0.1, 0.9].map((maxRegression) => stopOf(plan, worse, { ...EARLY, gates: { maxRegression } }).look)
  expect(looks).toEqual([1, 3])
})

test('a third arm that is still open keeps all arms going', () => {
  const three = planOf(30, 2, { arms: ['A', 'B', 'C'].map((name) => ({ name })) })
  const open = (task, arm) => status(arm === 'B' || (arm === 'C' && tasksAt(1).slice(0, 4).includes(task)))
  expect([clear, open].map((outcome) => stopOf(three, outcome, EARLY).look)).toEqual([2, 3])
})

test('a difference in cost that may yet be shown rules out a stop for futility', () => {
  const order = tasksAt(3)
  const costing = (ratios) => (task, arm) => ({
    ...equal(task),
    metrics: { costUsd: arm === 'B' ? ratios[order.indexOf(task) % 2] : 1 },
  })
  const stops = [
    [1.5, 0.8],
    [1.5, 1.6],
    [1.25, 0.8],
  ].map((ratios) => stopOf(plan, costing(ratios), EARLY).reason)
  expect(stops).toEqual([null, 'verdict', 'futility'])
})

describe('missing data', () => {
  const erring = (outcome, tasks) => (task, arm, repeat) =>
    arm === 'B' && tasks.includes(task) ? { status: 'errored' } : outcome(task, arm, repeat)

  const [lost] = tasksAt(1)
  const tiedOnLost = (task, arm) => (task === lost ? status(true) : clear(task, arm))

  test('makes no verdict at a look', () => {
    expect(stopOf(plan, erring(tiedOnLost, [lost]), EARLY).look).toBe(2)
  })

  test('makes no futility at a look', () => {
    const failing = tasksAt(2).filter((task) => task % 2 === 0)
    expect(stopOf(plan, erring(equal, failing.slice(0, 2)), EARLY).look).toBe(3)
  })

  test('that a resume mends leaves the later trials standing', () => {
    const first = simulateRun(plan, erring(tiedOnLost, [lost]), EARLY)
    const mended = mergeSources([{ path: '', ...simulateRun(plan, clear, EARLY, first) }])
    expect(suiteOf(mended)).toMatchObject({ neverRan: 0, stopEarly: { look: 2 }, arms: { B: { passed: 40 } } })
  })
})

test.each([
  [120_000, 60, 'about 60 trials of each arm. The most sensitive split is 60 tasks × 1 repeat'],
  [120_000, 20, 'is 20 tasks × 3 repeats'],
  [10_000, 20, 'about 5 trials of each arm, and a verdict needs 6 tasks'],
])('a budget of %i tokens over %i tasks gets its best split', (budgetTokens, tasks, words) => {
  const priced = planOf(tasks, 5, { tokensPerTrial: 1000 })
  expect(describeAdvice(budgetAdvice(priced, [priced], settingsSchema.parse({ budgetTokens })))).toContain(words)
})

test("a budget's split goes by earlier bills, as the forecast beside it does", () => {
  const guessed = planOf(20, 5, { tokensPerTrial: 1000 })
  const earlier = () => (task) => ({ tokens: task === 't0' ? 24_000 : 4000, costUsd: null })
  const { trialsPerArm } = budgetAdvice(guessed, [guessed], settingsSchema.parse({ budgetTokens: 120_000 }), earlier)
  expect(trialsPerArm).toBe(12)
})

test("a budget gets no split while a trial's cost is unknown", () => {
  const unknown = planOf(20, 5)
  expect(budgetAdvice(unknown, [unknown], settingsSchema.parse({ budgetTokens: 120_000 }))).toBeNull()
})
