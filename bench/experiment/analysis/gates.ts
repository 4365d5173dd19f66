import { FEWEST_TASKS } from '../../stats/index.js'
import { count, listSome, percent, points, times } from '../../text/index.js'
import type { Gates, Shard } from '../define/settings.js'
import { erroredShare } from './arm.js'
import type { Comparison, Results, SuiteSummary } from './results.js'

export const DEFAULT_MAX_ERRORED = 0.1

/** Means of rates carry rounding, which must not fail a gate that is met exactly. */
const ROUNDING = 1e-9

export type GateOutcome = 'passed' | 'failed' | 'undecided'

export interface GateResult {
  suite: string
  name: string
  outcome: GateOutcome
  message: string
  /** It was checked on mock records. */
  mock: boolean
}

type GateDecision = Pick<GateResult, 'name' | 'outcome' | 'message'>

export interface GateOptions {
  /** The run's gates, which win over a suite's own. */
  gates: Gates
  suiteGates?: ReadonlyMap<string, Gates | undefined>
  /** Whether mock was typed or configured. */
  mockChosen: boolean
  /** This is one shard's own run, of which the other shards are no part. */
  shard?: Shard
}

/** Whether the run is complete enough to say anything, and then each gate that was asked for. */
export function checkGates(results: Results, { gates, suiteGates, mockChosen, shard }: GateOptions): GateResult[] {
  const dealtNothing = ({ provenance, neverRan }: SuiteSummary): boolean => provenance.records + neverRan === 0
  const suites = Object.entries(results.suites).filter(([, suite]) => !(shard && dealtNothing(suite)))
  // Beside a suite that has pairs, a one-arm suite is simply not what a paired gate is about.
  const anyPairs = suites.some(([, { armOrder }]) => armOrder.length > 1)
  return suites.flatMap(([name, suite]) => {
    const own = suiteGates?.get(name) ?? {}
    const given = Object.entries(gates).filter(([, value]) => value !== undefined)
    const all: Gates = { ...own, ...Object.fromEntries(given) }
    const asked = [
      ...passRateGates(suite, all),
      ...pairedGates(suite, anyPairs && suite.armOrder.length < 2 ? own : all),
    ]
    const strayMock = suite.provenance.mock > 0 && !mockChosen
    return [
      completeness(suite, all, shard ? [] : results.missingShards),
      ...(strayMock ? asked.map(refuseMock) : asked),
    ].map((finding) => ({
      suite: name,
      ...finding,
      mock: suite.provenance.mock > 0,
    }))
  })
}

/** The check that every run makes, asked for or not. */
export const COMPLETENESS = 'complete'

export function describeGate({ suite, name, outcome, message, mock }: GateResult): string {
  const words = { passed: 'passed', failed: 'FAILED', undecided: 'cannot decide' }
  const opening =
    name === COMPLETENESS
      ? `${suite} is ${outcome === 'passed' ? '' : 'in'}complete`
      : `${name} ${words[outcome]} in ${suite}`
  return `${mock ? 'MOCK: ' : ''}${name === COMPLETENESS ? 'The run of' : 'Gate'} ${opening}: ${message}`
}

function completeness(
  { arms, neverRan, provenance }: SuiteSummary,
  { maxErrored = DEFAULT_MAX_ERRORED }: Gates,
  missingShards: readonly string[],
): GateDecision {
  const counts = Object.entries(arms)
  const problems = [
    ...(neverRan > 0 ? [`${count(neverRan, 'selected trial')} never ran`] : []),
    ...(missingShards.length > 0 ? [`it lacks shard ${listSome(missingShards, 20)}`] : []),
    ...counts
      .filter(([, arm]) => erroredShare(arm) > maxErrored + ROUNDING)
      .map(
        ([name, arm]) =>
          `${arm.errored} of ${arm.trials - arm.skipped} trials of ${name} errored, over the limit of ${percent(maxErrored, 1)}`,
      ),
  ]
  if (problems.length > 0) return { name: COMPLETENESS, outcome: 'undecided', message: `${problems.join('; ')}.` }
  return {
    name: COMPLETENESS,
    outcome: 'passed',
    message: `${count(provenance.records, 'trial')} ended, with few enough errors.`,
  }
}

function refuseMock({ name }: GateDecision): GateDecision {
  return {
    name,
    outcome: 'undecided',
    message: 'a gate does not decide on mock records unless you ask for that with --mock.',
  }
}

function passRateGates(suite: SuiteSummary, { minPassRate }: Gates): GateDecision[] {
  if (minPassRate === undefined) return []
  const rates = new Map(typeof minPassRate === 'number' ? [['*', minPassRate]] : Object.entries(minPassRate))
  return suite.armOrder.flatMap((arm, index) => {
    const isCandidate = index > 0 || suite.armOrder.length === 1
    const least = rates.get(arm) ?? (isCandidate ? rates.get('*') : undefined)
    return least === undefined ? [] : [passRateGate(suite, arm, least)]
  })
}

function passRateGate({ arms, tasks }: SuiteSummary, arm: string, least: number): GateDecision {
  const name = `min-pass-rate ${arm}=${least}`
  const rate = arms[arm]?.passRate ?? null
  if (rate === null) return { name, outcome: 'undecided', message: `nothing was measured for ${arm}.` }
  const opening = `${arm} passes ${percent(rate, 1)}`
  if (rate >= least - ROUNDING)
    return { name, outcome: 'passed', message: `${opening}, at least ${percent(least, 1)}.` }
  const worst = tasks
    .map(({ id, arms: cells }) => ({ id, rate: cells[arm]?.passRate ?? 1 }))
    .filter((task) => task.rate < 1)
    .toSorted((a, b) => a.rate - b.rate)
    .map((task) => `${task.id} (${percent(task.rate)})`)
  return {
    name,
    outcome: 'failed',
    message: `${opening}, under ${percent(least, 1)}. Its worst tasks: ${listSome(worst)}.`,
  }
}

type PairedGate = (passed: Comparison, suite: SuiteSummary) => Omit<GateDecision, 'name'>

function pairedGates(suite: SuiteSummary, { maxRegression, requireBetter, maxCostRatio }: Gates): GateDecision[] {
  const asked = new Map<string, PairedGate>()
  if (maxRegression !== undefined)
    asked.set(`max-regression ${maxRegression}`, (passed) => regressionGate(passed, maxRegression))
  if (requireBetter) asked.set('require-better', betterGate)
  if (maxCostRatio !== undefined)
    asked.set(`max-cost-ratio ${maxCostRatio}`, (passed) => costGate(passed, suite, maxCostRatio))
  const pairs = suite.comparisons.filter(({ metric }) => metric === 'passed')
  return [...asked].flatMap(([name, gate]): GateDecision[] =>
    pairs.length > 0
      ? pairs.map((passed) => ({ name: `${name} (${passed.candidate})`, ...gate(passed, suite) }))
      : [{ name, outcome: 'undecided', message: 'it needs two arms to compare, and there is one.' }],
  )
}

function noVerdict({ verdict, reason, tasks, candidate }: Comparison): Omit<GateDecision, 'name'> | undefined {
  if (verdict === 'withheld')
    return { outcome: 'undecided', message: `the verdict on ${candidate} is withheld: ${reason}.` }
  if (verdict !== 'too-few-tasks') return undefined
  return {
    outcome: 'undecided',
    message: `${candidate} has ${count(tasks, 'paired task')}, and a verdict needs ${FEWEST_TASKS}.`,
  }
}

function intervalOf({ candidate, baseline, low, high }: Comparison): string {
  return `${candidate} is ${points(low)} to ${points(high)} points against ${baseline}`
}

function regressionGate(passed: Comparison, margin: number): Omit<GateDecision, 'name'> {
  const { low, high } = passed
  const undecided = noVerdict(passed)
  if (undecided || low === null || high === null)
    return undecided ?? { outcome: 'undecided', message: 'there is no interval.' }
  const drop = `a drop of ${Number((margin * 100).toFixed(4))} points`
  if (low > -margin) return { outcome: 'passed', message: `${intervalOf(passed)}, which rules out ${drop}.` }
  if (high < 0)
    return { outcome: 'failed', message: `${intervalOf(passed)}: it is worse, and ${drop} is not ruled out.` }
  return {
    outcome: 'undecided',
    message: `${intervalOf(passed)}, which shows no drop and does not rule out ${drop}. Add tasks or repeats.`,
  }
}

function betterGate(passed: Comparison): Omit<GateDecision, 'name'> {
  const outcome = passed.verdict === 'better' ? 'passed' : 'failed'
  return noVerdict(passed) ?? { outcome, message: `${intervalOf(passed)}: the verdict is ${passed.verdict}.` }
}

function costGate(passed: Comparison, { comparisons, arms }: SuiteSummary, most: number): Omit<GateDecision, 'name'> {
  const { baseline, candidate } = passed
  const withheld = passed.verdict === 'withheld' && noVerdict(passed)
  if (withheld) return withheld
  const ratio =
    comparisons.find((each) => each.candidate === candidate && each.metric === 'costUsd')?.totalsRatio ?? null
  const allPriced = [arms[baseline], arms[candidate]].every(
    (arm) => arm && arm.metrics['costUsd']?.measured === arm.passed + arm.failed,
  )
  if (ratio === null || !allPriced) {
    return {
      outcome: 'undecided',
      message: `the cost of ${candidate} against ${baseline} is unavailable. Set \`prices\` in the config.`,
    }
  }
  const outcome = ratio <= most + ROUNDING ? 'passed' : 'failed'
  return {
    outcome,
    message: `${candidate} costs ${times(ratio)} of ${baseline}, ${outcome === 'passed' ? 'within' : 'over'} ${times(most)}.`,
  }
}
