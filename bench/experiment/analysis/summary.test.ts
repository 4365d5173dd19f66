import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { packagePath } from '../../files/package.js'
import { seededRandom } from '../../stats/index.js'
import { armOf, times } from '../../testing/records.js'
import { planSchema } from '../plan/plan.js'
import { summarize } from './summary.js'

const suiteOf = (records, options?, plans = []) => summarize({ plans, records }, options).suites.suite
const passedOf = (records, options?, plans?) => suiteOf(records, options, plans).comparisons[0]
const withMetric = (arm, name, values) =>
  armOf(arm, times(values.length, 'P')).map((record, task) => ({ ...record, metrics: { [name]: values[task] } }))
const planOf = (more) =>
  planSchema.parse({ suite: 'suite', tasks: [], arms: [{ name: 'A' }, { name: 'B' }], repeats: 1, ...more })

describe('the reference values, from records', () => {
  const { cases } = JSON.parse(readFileSync(packagePath('fixtures/stats/reference.json'), 'utf8'))
  const outcomes = (rates) => rates.map((rate) => 'P'.repeat(rate * 20).padEnd(20, 'F'))

  test.each(cases.filter(({ kind, input }) => kind === 'paired' && input.scale === 'raw'))(
    '$id',
    ({ input, expected }) => {
      const found = passedOf([...armOf('A', outcomes(input.a)), ...armOf('B', outcomes(input.b))])
      expect(found.verdict).toBe({ 'B-higher': 'better', 'B-lower': 'worse' }[expected.verdict] ?? expected.verdict)
      expect(found.estimate).toBeCloseTo(expected.mean, 9)
      expect(found.signFlipP).toBeCloseTo(expected.signFlipP, 9)
      expect(found).toMatchObject(
        expected.floored
          ? {
              low: expect.closeTo(expected.floored.low, 9),
              high: expect.closeTo(Math.min(1, expected.floored.high), 9),
              p: expect.closeTo(expected.floored.p, 9),
            }
          : { low: null, high: null, p: null },
      )
    },
  )

  test('tokens give a ratio, the ratio of totals, and a verdict by their direction', () => {
    const { input, expected } = cases.find(({ id }) => id === 'paired/tokens')
    const records = [...withMetric('A', 'used', input.a), ...withMetric('B', 'used', input.b)]
    const by = (better) => suiteOf(records, { knownMetrics: { used: { better, scale: 'ratio' } } }).comparisons[1]
    expect(by('lower')).toMatchObject({
      estimate: expect.closeTo(expected.ratio.estimate, 9),
      low: expect.closeTo(expected.ratio.low, 9),
      high: expect.closeTo(expected.ratio.high, 9),
      totalsRatio: expect.closeTo(129_500 / 177_700, 9),
      verdict: 'better',
      wins: 7,
      losses: 2,
    })
    expect(by('higher').verdict).toBe('worse')
  })
})

test.each([
  { tasks: 9, repeats: 5, interaction: 0.3 },
  { tasks: 9, repeats: 1, interaction: 0 },
  { tasks: 24, repeats: 3, interaction: 0.5 },
])('equal arms get at most 7% false verdicts: %o', ({ tasks, repeats, interaction }) => {
  const random = seededRandom(tasks * 100 + repeats)
  const draw = (rate) => Array.from({ length: repeats }, () => (random() < rate ? 'P' : 'F')).join('')
  const verdicts = Array.from({ length: 600 }, () => {
    const rates = Array.from({ length: tasks }, random)
    const arm = (name) =>
      armOf(
        name,
        rates.map((rate) => draw(rate + interaction * (2 * random() - 1))),
      )
    return passedOf([...arm('A'), ...arm('B')]).verdict
  })
  const wrong = verdicts.filter((verdict) => verdict !== 'no-detectable-difference').length
  expect(wrong / verdicts.length).toBeLessThanOrEqual(0.07)
  expect(wrong).toBeGreaterThan(0)
})

test('the pass rate is the mean over tasks, without errored or skipped trials', () => {
  const { arms, tasks } = suiteOf(armOf('A', ['PPPP', 'FE', 'SS']))
  expect(arms.A).toMatchObject({ trials: 8, passed: 4, failed: 1, errored: 1, skipped: 2, passRate: 0.5 })
  expect(tasks[2].arms.A).toMatchObject({ passRate: null, low: null })
})

test('the order of records never shows', () => {
  const records = [...armOf('A', ['PFP', 'FFE', 'PPP']), ...armOf('B', ['FFP', 'PPF', 'PSP'])].map((record, index) => ({
    ...record,
    metrics: { size: 0.1 * index + 1e-3 / (index + 1) },
  }))
  const text = (some) =>
    JSON.stringify(summarize({ plans: [], records: some }, { knownMetrics: { size: { better: 'lower' } } }))
  const shuffles = fc.shuffledSubarray(records, { minLength: records.length })
  fc.assert(
    fc.property(shuffles, (shuffled) => text(shuffled) === text(records)),
    { seed: 1, numRuns: 30 },
  )
})

test('the baseline is the first of --arms, else of the plan, else by name', () => {
  const records = [...armOf('z', ['P']), ...armOf('a', ['P'])]
  const plans = [planOf({ arms: [{ name: 'z' }, { name: 'a' }] })]
  expect(passedOf(records).baseline).toBe('a')
  expect(passedOf(records, {}, plans).baseline).toBe('z')
  expect(passedOf(records, { arms: ['a', 'z'] }, plans).baseline).toBe('a')
})

test('Holm takes a verdict away when more candidates are tried', () => {
  const records = [...armOf('A', [...times(6, 'F'), ...times(3, 'P')]), ...armOf('B', ['F', 'F', ...times(7, 'P')])]
  expect(passedOf(records)).toMatchObject({
    verdict: 'better',
    fragile: true,
    fragileReason: expect.stringContaining('sign-flip'),
  })
  const found = passedOf([...records, ...armOf('C', [...times(6, 'F'), ...times(3, 'P')])])
  expect(found).toMatchObject({
    verdict: 'no-detectable-difference',
    p: expect.closeTo(0.035265, 5),
    pAdjusted: expect.closeTo(0.07053, 5),
  })
})

test('arms that tie on every task do not make a small effect look cheap to find', () => {
  const { tasksNeeded } = passedOf([...armOf('A', times(9, 'F')), ...armOf('B', times(9, 'F'))])
  expect(tasksNeeded).toEqual(passedOf([...armOf('A', times(2, 'F')), ...armOf('B', ['F', 'P'])]).tasksNeeded)
  expect(tasksNeeded[1]).toEqual({ effect: 0.1, tasks: expect.toSatisfy((tasks) => tasks >= 50) })
})

test('an effect that follows the fixture is fragile', () => {
  const records = [...armOf('A', times(12, 'F')), ...armOf('B', [...times(8, 'P'), ...times(4, 'F')])]
  const grouped = (groupOf) => [
    planOf({ tasks: times(12, '').map((_, task) => ({ id: `t${task}`, group: `f${groupOf(task)}` })) }),
  ]
  expect(
    passedOf(
      records,
      {},
      grouped((task) => Math.floor(task / 4)),
    ),
  ).toMatchObject({ verdict: 'better', fragile: true })
  expect(
    passedOf(
      records,
      {},
      grouped((task) => task % 4),
    ),
  ).toMatchObject({ verdict: 'better', fragile: false })
})

describe('a verdict is withheld, with its outcomes still shown', () => {
  const baseline = (more?) => armOf('A', times(10, 'FF'), more)
  const candidate = (more?) => armOf('B', times(10, 'PP'), more)

  test.each([
    ['mixes mock with live', [...baseline({ mock: true }), ...candidate()]],
    [
      'content of task t0',
      [...baseline({ hashes: { task: 'x', arm: 'a' } }), ...candidate({ hashes: { task: 'y', arm: 'b' } })],
    ],
    [
      'source of score()',
      [
        ...baseline({ hashes: { task: 'x', arm: 'a', scorer: '1' } }),
        ...candidate({ hashes: { task: 'x', arm: 'b', scorer: '2' } }),
      ],
    ],
    ['differ in isolation', [...baseline({ isolation: 'bubblewrap' }), ...candidate({ isolation: 'unconfined' })]],
    ['differ in judge', [...baseline({ conditions: { judge: 'x' } }), ...candidate({ conditions: {} })]],
    ['3 of 20 trials of B errored', [...baseline(), ...armOf('B', [...times(3, 'PE'), ...times(7, 'PP')])]],
  ])('%s', (reason, records) => {
    expect(passedOf(records)).toMatchObject({
      verdict: 'withheld',
      reason: expect.stringContaining(reason),
      estimate: 1,
    })
  })

  test('when errors counted as failures would change it', () => {
    const same = times(5, 'PPPP')
    const found = passedOf([
      ...armOf('A', [...times(5, 'PFFF'), ...same]),
      ...armOf('B', ['PPPP', ...times(4, 'PPFE'), ...same]),
    ])
    expect(found).toMatchObject({ verdict: 'withheld', reason: expect.stringContaining('as failures') })
  })

  test('but not at exactly 10% errored, nor for another model or prompt', () => {
    const records = [
      ...baseline({ model: 'x' }),
      ...armOf('B', [...times(2, 'PE'), ...times(8, 'PP')], { model: 'y', settings: { prompt: 'p' } }),
    ]
    expect(passedOf(records).verdict).toBe('better')
    expect(suiteOf(records).arms.B.settings).toEqual({ model: ['y'], prompt: ['p'] })
  })
})

test('a zero mean leaves only the totals; a null or undeclared metric gets no comparison', () => {
  const knownMetrics = { cost: { better: 'lower', scale: 'ratio' } }
  const compared = (name, a, b) => suiteOf([...withMetric('A', name, a), ...withMetric('B', name, b)], { knownMetrics })
  const ones = [1, 1, 1, 1, 1, 1]
  expect(compared('cost', [0, 2, 2, 2, 2, 4], ones).comparisons[1]).toMatchObject({
    estimate: null,
    p: null,
    totalsRatio: 0.5,
    verdict: 'withheld',
  })
  const unmeasured = compared(
    'cost',
    ones.map(() => null),
    ones,
  )
  expect(unmeasured.comparisons).toHaveLength(1)
  expect(unmeasured.arms.A.metrics.cost).toEqual({ mean: null, total: null, measured: 0 })
  expect(compared('other', ones, ones).comparisons).toHaveLength(1)
})

test('a planned trial without a record makes the run partial', () => {
  const plans = [planOf({ tasks: [{ id: 't0' }, { id: 't1' }] })]
  const results = summarize({ plans, records: [...armOf('A', ['F', 'S']), ...armOf('B', ['F'])] })
  expect(results.partial).toBe(true)
  expect(results.suites.suite).toMatchObject({ neverRan: 1, neverPassed: ['t0'] })
})

test('pass@k and pass^k use the repeats that every task has', () => {
  expect(suiteOf(armOf('A', ['PPF', 'PF'])).arms.A.reliability).toEqual({
    k: 2,
    tasks: 2,
    passAtK: 1,
    passHatK: expect.closeTo(1 / 6, 12),
  })
})
