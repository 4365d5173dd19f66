import { expect, test } from 'vitest'
import { armOf, times } from '../../testing/records.js'
import { judgeRun, requireGatedArms } from './outcome.js'
import { summarize } from './summary.js'
import { pairRuns } from './two-runs.js'

const knownMetrics = { costUsd: { better: 'lower', scale: 'ratio' } }
const judge = (records, gates, mockChosen = false) =>
  judgeRun(summarize({ plans: [], records }, { knownMetrics }), [], { gates, mockChosen })
const pair = (a, b) => [...armOf('A', a), ...armOf('B', b)]

test.each([
  ['equal on many tasks', pair(times(40, 'P'), times(40, 'P')), { maxRegression: 0.1 }, 'passed'],
  ['equal on few tasks', pair(times(9, 'P'), times(9, 'P')), { maxRegression: 0.1 }, 'undecided'],
  ['clearly worse', pair(times(9, 'P'), times(9, 'F')), { maxRegression: 0.1 }, 'failed'],
  [
    'worse, within the margin',
    pair(times(200, 'PPPPPPPPPP'), times(200, 'PPPPPPPPPF')),
    { maxRegression: 0.2 },
    'passed',
  ],
  ['too few tasks', pair(times(5, 'P'), times(5, 'F')), { maxRegression: 0.1 }, 'undecided'],
  ['better', pair(times(9, 'F'), times(9, 'P')), { requireBetter: true }, 'passed'],
  ['not better', pair(times(9, 'P'), times(9, 'P')), { requireBetter: true }, 'failed'],
  ['one arm', armOf('A', times(9, 'P')), { requireBetter: true }, 'undecided'],
  ['a poor baseline', pair(times(3, 'F'), times(3, 'P')), { minPassRate: 0.9 }, 'passed'],
  ['a named baseline', pair(times(3, 'F'), times(3, 'P')), { minPassRate: { A: 0.1 } }, 'failed'],
  ['the only arm', armOf('A', ['P', 'F']), { minPassRate: 0.6 }, 'failed'],
  ['a rate met exactly', armOf('A', times(3, 'PPPPPPPFFF')), { minPassRate: 0.7 }, 'passed'],
  ['errors in one arm', pair(times(10, 'PP'), [...times(3, 'PE'), ...times(7, 'PP')]), {}, 'undecided'],
  ['errors allowed', pair(times(10, 'PP'), [...times(3, 'PE'), ...times(7, 'PP')]), { maxErrored: 0.2 }, 'passed'],
  ['a failure beside errors', armOf('A', ['FE']), { minPassRate: 0.5 }, 'failed'],
  ['only skips', armOf('A', ['S']), {}, 'undecided'],
  ['no price', pair(times(9, 'P'), times(9, 'P')), { maxCostRatio: 2 }, 'undecided'],
])('%s', (_, records, gates, overall) => {
  expect(judge(records, gates).overall).toBe(overall)
})

test('candidates are never pooled, and the failure names the arm and its worst tasks', () => {
  const records = [...pair(times(3, 'PP'), times(3, 'PP')), ...armOf('C', ['PP', 'PF', 'FF'])]
  const failed = judge(records, { minPassRate: 0.7 }).gates.filter(({ outcome }) => outcome === 'failed')
  expect(failed.map(({ message }) => message)).toEqual(['C passes 50%, under 70%. Its worst tasks: t2 (0%), t1 (50%).'])
})

test('the cost gate uses the ratio of totals', () => {
  const records = [
    ...armOf('A', ['P', 'P'], { metrics: { costUsd: 1 } }),
    ...armOf('B', ['P', 'P'], { metrics: { costUsd: 1.5 } }),
  ]
  expect([1.4, 1.5].map((maxCostRatio) => judge(records, { maxCostRatio }).overall)).toEqual(['failed', 'passed'])
})

test('a gate decides on mock records only when mock was chosen', () => {
  const records = armOf('A', ['P'], { mock: true })
  expect(judge(records, { minPassRate: 0.5 }).overall).toBe('undecided')
  expect(judge(records, { minPassRate: 0.5 }, true).overall).toBe('passed')
  expect(judge(records, {}).overall).toBe('passed')
})

test('a gate on a misspelt arm is refused', () => {
  expect(() => requireGatedArms({ minPassRate: { b: 0.5 } }, ['A', 'B'])).toThrow('no arm named b. Choose from A, B')
})

test('a shard that was dealt nothing passes its own run, and is incomplete to anyone else', () => {
  const shard = { index: 2, count: 2 }
  const plans = [{ suite: 'suite', tasks: [{ id: 't0' }], arms: [{ name: 'A' }], repeats: 1, metrics: {}, shard }]
  const overall = (more) =>
    judgeRun(summarize({ plans, records: [] }), plans, { gates: { minPassRate: 1 }, mockChosen: false, ...more })
      .overall
  expect([overall({ shard }), overall({})]).toEqual(['passed', 'undecided'])
})

test('two runs pair arm by arm over their common tasks', () => {
  const older = { plans: [], records: pair(times(9, 'P'), times(9, 'P')) }
  const newer = { plans: [], records: [...pair(times(8, 'P'), times(8, 'F')), ...armOf('C', ['P'])] }
  const paired = pairRuns(older, newer, {})
  const { suites, partial } = summarize(paired)
  expect(suites['suite/A'].comparisons[0]).toMatchObject({
    baseline: 'old',
    tasks: 8,
    verdict: 'no-detectable-difference',
  })
  expect(suites['suite/B'].comparisons[0]).toMatchObject({ estimate: -1, verdict: 'worse' })
  expect(partial).toBe(false)
  expect(paired.leftOut).toHaveLength(3)
  expect(pairRuns(older, { plans: [], records: armOf('A', ['P']) }, {}).vanished).toEqual(['suite/B'])
  expect(() => pairRuns(older, { plans: [], records: armOf('C', ['P']) }, {})).toThrow('share no suite, arm and task')
})
