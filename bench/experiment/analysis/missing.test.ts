import { describe, expect, test } from 'vitest'
import { armOf, times } from '../../testing/records.js'
import { planSchema } from '../plan/plan.js'
import { judgeRun } from './outcome.js'
import { summarize } from './summary.js'
import { pairRuns } from './two-runs.js'

const knownMetrics = {
  quality: { better: 'higher', scale: 'rate' },
  checksPass: { better: 'higher', scale: 'rate' },
  strays: { better: 'lower' },
  slips: { better: 'lower' },
  costUsd: { better: 'lower', scale: 'ratio' },
}
const resultsOf = (records, plans = []) => summarize({ plans, records }, { knownMetrics })
const pair = (a, b) => [...armOf('A', a), ...armOf('B', b)]
const gateOn = (records, gates, plans?) =>
  judgeRun(resultsOf(records, plans), [], { gates, mockChosen: false }).gates[1]
const on = (metric, records) => resultsOf(records).suites.suite.comparisons.find((each) => each.metric === metric)
const measuring = (records, metricsOf) =>
  records.map((record) => ({ ...record, metrics: metricsOf(record, Number(record.task.slice(1))) }))

describe('a gate cannot decide when only missing data lets it pass', () => {
  const priced = (records, costOf) =>
    measuring(records, ({ status, arm, repeat }) => (status === 'errored' ? {} : { costUsd: costOf(arm, repeat) }))

  test.each([
    [
      'a scorer that throws',
      armOf('A', [...times(86, 'P'), ...times(4, 'F'), ...times(10, 'E')]),
      { minPassRate: 0.95 },
    ],
    ['errors of the candidate', pair(times(100, 'P'), [...times(97, 'P'), ...times(3, 'E')]), { maxRegression: 0.05 }],
    [
      'errors of the baseline',
      pair([...times(97, 'P'), ...times(3, 'E')], [...times(97, 'P'), ...times(3, 'F')]),
      { maxRegression: 0.05 },
    ],
    ['absent tasks that hide a drop', pair(times(100, 'P'), times(94, 'P')), { failIfWorse: true }],
    ['skips of one arm', pair(times(60, 'P'), [...times(30, 'P'), ...times(30, 'S')]), { minPassRate: 0.9 }],
    ['skips of all arms', pair(['P', 'S'], ['P', 'S']), { minPassRate: 0.9 }],
    ['skips of the only arm', armOf('A', ['P', 'S']), { minPassRate: 0.9 }],
    ['skipped repeats', armOf('A', ['PS', 'PP']), { minPassRate: 0.9 }],
    ['absent tasks', pair([...times(9, 'F'), ...times(9, 'P')], times(9, 'P')), { requireBetter: true }],
    [
      'errors on expensive trials',
      priced(pair(times(10, 'PP'), ['PE', ...times(9, 'PP')]), (_, repeat) => (repeat ? 9 : 1)),
      { maxCostRatio: 0.97 },
    ],
  ])('%s', (_, records, gates) => {
    expect(gateOn(records, gates)).toMatchObject({
      outcome: 'undecided',
      message: expect.stringContaining('counted against'),
    })
  })

  test.each([{ minPassRate: 0.9 }, { maxRegression: 0.1 }, { failIfWorse: true }])(
    'but an error does not stop %o',
    (gates) => {
      expect(gateOn(pair(times(100, 'P'), [...times(99, 'P'), 'E']), gates).outcome).toBe('passed')
    },
  )

  test.each([{ minPassRate: 0.9 }, { maxRegression: 0.5 }, { failIfWorse: true }])(
    'a partial run, under %o',
    (gates) => {
      const tasks = times(10, '').map((_, task) => ({ id: `t${task}` }))
      const plan = planSchema.parse({ suite: 'suite', tasks, arms: [{ name: 'A' }, { name: 'B' }], repeats: 1 })
      expect(gateOn(pair(times(9, 'P'), times(9, 'P')), gates, [plan]).outcome).toBe('undecided')
    },
  )
})

describe('between two runs', () => {
  const compared = (olds, news, gates) => {
    const paired = pairRuns({ plans: [], records: armOf('A', olds) }, { plans: [], records: armOf('A', news) }, gates)
    return judgeRun(summarize(paired), paired.plans, { gates, mockChosen: false }).overall
  }

  test.each([
    ['lacks half of the tasks', times(30, 'P'), 'undecided'],
    ['skips half of the tasks', [...times(30, 'P'), ...times(30, 'S')], 'undecided'],
    ['lacks one task', times(59, 'P'), 'passed'],
    ['has more tasks', times(90, 'P'), 'passed'],
  ])('a new run that %s', (_, news, overall) => {
    expect(compared(times(60, 'P'), news, { maxRegression: 0.1 })).toBe(overall)
  })

  test("a least pass rate binds the new run's added tasks too", () => {
    expect(compared(times(6, 'P'), [...times(6, 'P'), ...times(6, 'F')], { minPassRate: 0.9 })).toBe('failed')
  })

  test('arms that ran apart are named, and arms of shards are not', () => {
    const notesOf = (records) => resultsOf(records).suites.suite.notes
    const apart = [...armOf('A', ['P'], { run: '1' }), ...armOf('B', ['P'], { run: '2' })]
    expect(notesOf(apart)).toEqual([expect.stringContaining('Arms A and B come from separate runs')])
    expect(notesOf(pair(['P', 'P'], ['P', 'P']).map((record) => ({ ...record, run: record.task })))).toEqual([])
  })
})

describe('--fail-if-worse', () => {
  test.each([
    ['passes a run against itself', times(6, 'P'), 'passed', 'one of up to 43 points could have been missed'],
    ['fails a drop that is shown', times(6, 'F'), 'failed', 'it is worse'],
    ['passes a drop that is not', ['F', ...times(5, 'P')], 'passed', 'could have been missed'],
    ['cannot decide on five tasks', [...times(5, 'P'), 'S'], 'undecided', 'a verdict needs 6'],
    ['cannot decide on a withheld verdict', times(6, 'PE'), 'undecided', 'withheld'],
  ])('%s', (_, candidate, outcome, words) => {
    expect(gateOn(pair(times(6, 'P'), candidate), { failIfWorse: true })).toMatchObject({
      outcome,
      message: expect.stringContaining(words),
    })
  })
})

describe("a metric's verdict", () => {
  const draws = [0.9, 0.8, 0.2, 0.1]

  test.each(['quality', 'strays', 'costUsd'])('on %s is withheld when an arm lacks its bad values', (metric) => {
    const value = (repeat) => (metric === 'quality' ? draws[repeat] : 10 - 10 * draws[repeat])
    const records = measuring(pair(times(30, 'PPPP'), times(30, 'PPFF')), ({ status, repeat }) =>
      status === 'passed' ? { [metric]: value(repeat) } : {},
    )
    expect(on(metric, records)).toMatchObject({
      verdict: 'withheld',
      reason: expect.stringContaining('missing values'),
    })
    expect(on('passed', records).verdict).toBe('worse')
  })

  test('stands when its missing values could not have made it, or it does not apply to a task', () => {
    const records = measuring(pair(times(30, 'PP'), times(30, 'PP')), ({ arm, repeat }, task) => ({
      quality: task < 15 || (task === 15 && repeat === 0) ? null : Number(arm === 'B'),
    }))
    expect(on('quality', records).verdict).toBe('better')
  })

  test("on passed is withheld when the baseline's errors could have made it", () => {
    const records = pair([...times(4, 'FE'), ...times(16, 'PP')], times(20, 'PP'))
    expect(on('passed', records).verdict).toBe('withheld')
  })

  test('on cost is not spent on metrics that cannot differ', () => {
    const ratios = [1.05, 1.2, 1.5, 1.8, 2.2, 2.6]
    const outcomes = ['P', 'P', 'P', 'P', 'F', 'F']
    const records = measuring(pair(outcomes, outcomes.toReversed()), ({ arm, status }, task) => ({
      checksPass: Number(status === 'passed'),
      strays: 0,
      slips: task,
      costUsd: arm === 'B' ? ratios[task] : 1,
    }))
    const cost = on('costUsd', records)
    expect(cost).toMatchObject({ verdict: 'worse', estimate: expect.closeTo(1.64, 2), pAdjusted: cost.p })
    expect(cost.p * 4).toBeGreaterThan(0.05)
    expect(on('checksPass', records).pAdjusted).toBe(on('passed', records).pAdjusted)
  })
})
