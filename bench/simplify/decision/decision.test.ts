import { describe, expect, test } from 'vitest'
import { foreignClaims, metricsClaimed, type Claim } from '../imported.js'
import { compareMetrics } from '../metrics/deltas.js'
import { metricOf, type Reading } from '../metrics/metric.js'
import { profileSchema } from '../profile.js'
import { behaviourFindings } from './behaviour.js'
import { conclude, finding } from './finding.js'
import { metricFindings } from './metrics.js'

test('the gravest finding decides, and the others stay', () => {
  const effects = ['note', 'warning', 'incomplete', 'rejected', 'baseline_ineligible', 'invalid'] as const
  const conclusions = effects.map((_, last) =>
    conclude(effects.slice(0, last + 1).map((effect) => finding(effect, '', effect))),
  )
  expect(conclusions.map(({ decision }) => decision)).toEqual(['accepted', 'accepted', ...effects.slice(2)])
  expect(conclusions.at(-1)?.reasons).toEqual(effects.slice(1).toReversed())
})

test.each([
  [false, 'missing', 'passed', 'baseline_ineligible'],
  [false, 'passed', 'failed', 'rejected'],
  [false, 'passed', 'missing', 'accepted'],
  [true, 'passed', 'missing', 'incomplete'],
])(
  'a check with required %s, %s on the baseline and %s on the candidate, gives %s',
  (required, before, after, decision) => {
    const check: any = { id: 'a', required, baseline: { status: before }, candidate: { status: after }, left_out: [] }
    const findings = behaviourFindings([check], profileSchema.parse({}).rules)
    expect(conclude(findings).decision).toBe(decision)
  },
)

describe('thresholds', () => {
  const decide = (before: Reading, after: Reading, rule: object, version = '1') => {
    const deltas = compareMetrics({
      baseline: [metricOf('duplication.ratio', before, { producer: 'p', version: '1' })],
      candidate: [metricOf('duplication.ratio', after, { producer: 'p', version })],
    })
    return conclude(
      metricFindings(deltas, profileSchema.parse({ thresholds: [{ metric: 'duplication.ratio', ...rule }] })),
    ).decision
  }

  test.each([
    [0.3, 0.4, { delta_maximum: 0.1 }, 'accepted'],
    [0.3, 0.41, { delta_maximum: 0.1 }, 'rejected'],
    [0.3, 0.4, { absolute_maximum: 0.4 }, 'accepted'],
    [0.5, 0.45, { percentage_delta_maximum: -10 }, 'accepted'],
    [0.5, 0.46, { percentage_delta_maximum: -10 }, 'rejected'],
    [0, 0, { percentage_delta_maximum: 10 }, 'incomplete'],
    [0.1, { unavailable: 'a marker' }, { absolute_maximum: 1 }, 'incomplete'],
  ])('%j to %j under %j is %s', (before, after, rule, decision) => {
    expect(decide(before, after, rule)).toBe(decision)
  })

  test('cannot pass on figures from two versions of a tool, or on a metric that is absent', () => {
    expect(decide(0.2, 0.1, { delta_maximum: 0 }, '2')).toBe('incomplete')
    expect(conclude(metricFindings({}, profileSchema.parse({ required_metrics: ['coverage'] }))).decision).toBe(
      'incomplete',
    )
  })
})

test('a group is called not compared only when none of it was', () => {
  const messageFor = (count: Reading) => {
    const producer = { producer: 'p', version: '1' }
    const side = [
      metricOf('complexity.count', count, producer),
      metricOf('complexity.max', { unavailable: 'x' }, producer),
    ]
    return metricFindings(compareMetrics({ baseline: side, candidate: side }), profileSchema.parse({}))[0]?.message
  }
  expect(messageFor(0)).toContain('(complexity.max)')
  expect(messageFor({ unavailable: 'x' })).toContain('(complexity)')
})

describe('imported evidence', () => {
  const claim = {
    kind: 'coverage',
    side: 'candidate',
    producer: 'c8',
    plan_hash: 'p',
    source_hash: 's',
    scope_hash: 'c',
    population: ['a.js', 'b.js'],
    numerator: 8,
    denominator: 10,
  } as Claim
  const deltaWith = (changes: object) =>
    compareMetrics({ baseline: metricsClaimed(claim), candidate: metricsClaimed({ ...claim, ...changes }) })['coverage']

  test("is labelled as its producer's claim", () => {
    expect(deltaWith({ numerator: 9 })).toMatchObject({ delta: 0.1, claimed_by: 'c8' })
  })

  test('is compared over a changed population only with an explanation', () => {
    expect(deltaWith({ population: ['a.js'] })?.delta).toBeNull()
    expect(deltaWith({ denominator: 8 })?.delta).toBeNull()
    expect(deltaWith({ denominator: 8, explanation: 'Two dead lines went.' })?.delta).toBe(0.2)
  })

  test('must be about this tree', () => {
    const plan: any = {
      plan_hash: 'p',
      scope_hash: 'c',
      baseline: { source_hash: 'other' },
      candidate: { source_hash: 's' },
    }
    expect(foreignClaims([claim, { ...claim, side: 'baseline' }], plan)).toEqual([
      'The imported coverage of the baseline has another source_hash.',
    ])
  })
})
