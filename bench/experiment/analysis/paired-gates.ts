import { FEWEST_TASKS } from '../../stats/index.js'
import { count, points, times } from '../../text/index.js'
import type { Gates } from '../define/settings.js'
import { lowestOf } from './effect.js'
import type { Comparison, SuiteSummary } from './results.js'

/** Means of rates carry rounding, which must not fail a gate that is met exactly. */
export const ROUNDING = 1e-9

export type GateOutcome = 'passed' | 'failed' | 'undecided'

interface Finding {
  outcome: GateOutcome
  message: string
}

export interface GateDecision extends Finding {
  name: string
}

type PairedGate = (passed: Comparison, suite: SuiteSummary) => Finding

/** The gates that set each candidate against the baseline. */
export function pairedGates(suite: SuiteSummary, gates: Gates, partial: boolean): GateDecision[] {
  const { maxRegression, failIfWorse, requireBetter, maxCostRatio } = gates
  const asked = new Map<string, PairedGate>()
  if (maxRegression !== undefined)
    asked.set(`max-regression ${maxRegression}`, (passed) => noVerdict(passed) ?? regressionGate(passed, maxRegression))
  if (failIfWorse)
    asked.set('fail-if-worse', (passed) => noVerdict(passed) ?? (partial ? onPartialRun(passed) : worseGate(passed)))
  if (requireBetter) asked.set('require-better', (passed) => noVerdict(passed) ?? betterGate(passed))
  if (maxCostRatio !== undefined)
    asked.set(`max-cost-ratio ${maxCostRatio}`, (passed) => costGate(passed, suite, maxCostRatio))
  const pairs = suite.comparisons.filter(({ metric }) => metric === 'passed')
  return [...asked].flatMap(([name, gate]): GateDecision[] =>
    pairs.length > 0
      ? pairs.map((passed) => ({ name: `${name} (${passed.candidate})`, ...gate(passed, suite) }))
      : [{ name, outcome: 'undecided', message: 'it needs two arms to compare, and there is one.' }],
  )
}

/** For a gate that is met only while the missing trials are left out. */
export function restsOnMissing(found: string, atWorst: string): Finding {
  return {
    outcome: 'undecided',
    message: `${found}, but ${atWorst} with the errored, skipped and missing trials counted against it. Run those.`,
  }
}

function noVerdict({ verdict, reason, tasks, candidate }: Comparison): Finding | undefined {
  if (verdict === 'withheld')
    return { outcome: 'undecided', message: `the verdict on ${candidate} is withheld: ${reason}.` }
  if (verdict !== 'too-few-tasks') return undefined
  return {
    outcome: 'undecided',
    message: `${candidate} has ${count(tasks, 'paired task')}, and a verdict needs ${FEWEST_TASKS}.`,
  }
}

function onPartialRun(passed: Comparison): Finding {
  return { outcome: 'undecided', message: `the run is partial. So far, ${intervalOf(passed)}.` }
}

function spanOf({ low, high }: Pick<Comparison, 'low' | 'high'>): string {
  return `${points(low)} to ${points(high)} points`
}

function intervalOf(passed: Comparison): string {
  return `${passed.candidate} is ${spanOf(passed)} against ${passed.baseline}`
}

function regressionGate(passed: Comparison, margin: number): Finding {
  const { low, high, atWorst } = passed
  const found = intervalOf(passed)
  const drop = `a drop of ${Number((margin * 100).toFixed(4))} points`
  if (lowestOf(passed) > -margin) return { outcome: 'passed', message: `${found}, which rules out ${drop}.` }
  if (atWorst && (low ?? -1) > -margin) return restsOnMissing(found, spanOf(atWorst))
  if ((high ?? 0) < 0) return { outcome: 'failed', message: `${found}: it is worse, and ${drop} is not ruled out.` }
  return {
    outcome: 'undecided',
    message: `${found}, which shows no drop and does not rule out ${drop}. Add tasks or repeats, or use --fail-if-worse.`,
  }
}

function worseGate(passed: Comparison): Finding {
  const { verdict, atWorst } = passed
  const found = intervalOf(passed)
  if (verdict === 'worse') return { outcome: 'failed', message: `${found}: it is worse.` }
  if (atWorst && (atWorst.high ?? 0) < 0) return restsOnMissing(found, spanOf(atWorst))
  const lowest = lowestOf(passed)
  const blind =
    lowest < 0
      ? `No drop is shown, but one of up to ${points(-lowest).replace('+', '')} points could have been missed`
      : 'That rules out a drop'
  return { outcome: 'passed', message: `${found}. ${blind}.` }
}

function betterGate(passed: Comparison): Finding {
  const { verdict, atWorst } = passed
  if (verdict === 'better' && atWorst && lowestOf(passed) <= 0)
    return restsOnMissing(intervalOf(passed), spanOf(atWorst))
  return {
    outcome: verdict === 'better' ? 'passed' : 'failed',
    message: `${intervalOf(passed)}: the verdict is ${verdict}.`,
  }
}

function costGate(passed: Comparison, { comparisons, arms }: SuiteSummary, most: number): Finding {
  const { baseline, candidate } = passed
  const withheld = passed.verdict === 'withheld' && noVerdict(passed)
  if (withheld) return withheld
  const cost = comparisons.find((each) => each.candidate === candidate && each.metric === 'costUsd')
  const ratio = cost?.totalsRatio ?? null
  const allPriced = [arms[baseline], arms[candidate]].every(
    (arm) => arm && arm.metrics['costUsd']?.measured === arm.passed + arm.failed,
  )
  if (ratio === null || !allPriced) {
    return {
      outcome: 'undecided',
      message: `the cost of ${candidate} against ${baseline} is unavailable. Set \`prices\` in the config.`,
    }
  }
  const found = `${candidate} costs ${times(ratio)} of ${baseline}`
  if (ratio > most + ROUNDING) return { outcome: 'failed', message: `${found}, over ${times(most)}.` }
  const atWorst = cost?.atWorst ? (cost.atWorst.totalsRatio ?? null) : ratio
  if (atWorst === null || atWorst > most + ROUNDING) return restsOnMissing(found, times(atWorst))
  return { outcome: 'passed', message: `${found}, within ${times(most)}.` }
}
