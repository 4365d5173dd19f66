import {
  detectableEffect,
  FEWEST_TASKS,
  mean,
  pairedTest,
  plannedSd,
  signFlipP,
  sum,
  tasksNeeded,
} from '../../stats/index.js'
import { groupBy } from '../../text/index.js'
import type { MetricSpec } from '../plan/plan.js'
import type { Comparison, Verdict } from './results.js'

export const ALPHA = 0.05

/** Differences this small are rounding, not a win. */
const TIE = 1e-12
const SMALLER_EFFECTS = [0.2, 0.1]

/** One task's mean in the baseline and in the candidate. */
export interface TaskPair {
  task: string
  a: number
  b: number
}

export type Rule = Required<Pick<MetricSpec, 'better' | 'scale'>>

export type Effect = Omit<Comparison, 'baseline' | 'candidate' | 'metric' | 'pAdjusted' | 'verdict' | 'fragile'>

export function pairTasks(baseline: Map<string, number>, candidate: Map<string, number>): TaskPair[] {
  const pairs: TaskPair[] = []
  for (const [task, a] of baseline) {
    const b = candidate.get(task)
    if (b !== undefined) pairs.push({ task, a, b })
  }
  return pairs
}

function stepOf({ scale }: Rule): number {
  return scale === 'ratio' ? 0.1 : 1
}

function difference({ a, b }: TaskPair, { scale }: Rule): number {
  return scale === 'ratio' ? Math.log(b / a) : b - a
}

export interface Sampling {
  repeats?: number
  /** The look of a run with `--stop-early`, for which the interval and p are adjusted. */
  look?: number
  /** False spares the slow sign-flip test, which decides no verdict. */
  signFlips?: boolean
}

/** The paired effect on one metric, before any adjustment for how many metrics and arms there are. */
export function measureEffect(
  pairs: readonly TaskPair[],
  rule: Rule,
  { repeats = 1, look, signFlips = true }: Sampling = {},
): Effect {
  const described = describePairs(pairs, rule)
  if (pairs.length === 0) return described
  if (rule.scale === 'ratio' && pairs.some(({ a, b }) => a <= 0 || b <= 0)) {
    return { ...described, reason: "a task's mean is zero or less, so only the ratio of totals is defined" }
  }
  const differences = pairs.map((pair) => difference(pair, rule))
  const step = stepOf(rule)
  const test = pairedTest(differences, step, look)
  const shown = (value: number): number => {
    if (rule.scale === 'ratio') return Math.exp(value)
    // Clipped only when the scores really lie from 0 to 1, whatever their declaration says.
    const bounded = rule.scale === 'rate' && differences.every((each) => Math.abs(each) <= 1)
    return bounded ? Math.max(-1, Math.min(1, value)) : value
  }
  const effect = { ...described, estimate: shown(test.mean), signFlipP: signFlips ? signFlipP(differences) : null }
  if (test.sd === null) return effect
  const { sd, low, high, p } = test
  // A handful of tasks, or differences so alike that the floor holds, say too little about the spread of a real effect.
  const telling = pairs.length >= FEWEST_TASKS && sd / Math.sqrt(pairs.length) > step / pairs.length + TIE
  const spread =
    telling || rule.scale !== 'rate' ? sd : Math.max(plannedSd(repeats), pairs.length < FEWEST_TASKS ? 0 : sd)
  const detectable = detectableEffect({ sd: spread, tasks: pairs.length, step, look })
  const needed = SMALLER_EFFECTS.filter((smaller) => rule.scale === 'rate' && smaller < detectable)
  return {
    ...effect,
    low: shown(low),
    high: shown(high),
    p,
    detectable: rule.scale === 'ratio' ? Math.exp(detectable) : detectable,
    ...(needed.length > 0 && {
      tasksNeeded: needed.map((smaller) => ({
        effect: smaller,
        tasks: tasksNeeded({ sd: spread, effect: smaller, step }),
      })),
    }),
  }
}

function describePairs(pairs: readonly TaskPair[], { better, scale }: Rule): Effect {
  const gains = pairs.map(({ a, b }) => (better === 'higher' ? b - a : a - b))
  const wins = gains.filter((gain) => gain > TIE).length
  const losses = gains.filter((gain) => gain < -TIE).length
  const baseline = pairs.map(({ a }) => a)
  const candidate = pairs.map(({ b }) => b)
  return {
    scale,
    tasks: pairs.length,
    estimate: null,
    low: null,
    high: null,
    p: null,
    signFlipP: null,
    wins,
    ties: pairs.length - wins - losses,
    losses,
    baselineMean: pairs.length > 0 ? mean(baseline) : null,
    candidateMean: pairs.length > 0 ? mean(candidate) : null,
    ...(scale === 'ratio' && { totalsRatio: sum(baseline) > 0 ? sum(candidate) / sum(baseline) : null }),
    detectable: null,
  }
}

export function verdictOf(effect: Effect, pAdjusted: number | null, rule: Rule): Verdict {
  if (effect.tasks < FEWEST_TASKS) return 'too-few-tasks'
  if (effect.estimate === null || pAdjusted === null) return 'withheld'
  return pAdjusted >= ALPHA ? 'no-detectable-difference' : directionOf(effect, rule)
}

export function isShown(verdict: Verdict): boolean {
  return verdict === 'better' || verdict === 'worse'
}

/** The interval's lower end, or that with the missing trials counted against the candidate if it is lower. */
export function lowestOf({ low, atWorst }: Comparison): number {
  return Math.min(low ?? -1, atWorst ? (atWorst.low ?? -1) : Infinity)
}

/** Which way the estimate points, however weakly. */
export function directionOf({ estimate, scale }: Effect, { better }: Rule): 'better' | 'worse' {
  return (estimate ?? 0) > (scale === 'ratio' ? 1 : 0) === (better === 'higher') ? 'better' : 'worse'
}

/** Why a `better` or `worse` should not be leaned on, if so. */
export function fragility(
  effect: Effect,
  pairs: readonly TaskPair[],
  rule: Rule,
  groupOf: (task: string) => string | undefined,
): string | undefined {
  if ((effect.signFlipP ?? 1) >= ALPHA) return 'the sign-flip test does not confirm it'
  const groups = [...groupBy(pairs, (pair) => groupOf(pair.task) ?? pair).values()]
  if (groups.length < 2 || groups.length === pairs.length) return undefined
  const meanDifference = (some: readonly TaskPair[]): number => mean(some.map((pair) => difference(pair, rule)))
  // The floor stays that of one task flipping, not of a whole fixture.
  const byFixture = pairedTest(groups.map(meanDifference), (stepOf(rule) * groups.length) / pairs.length)
  const supported = (byFixture.p ?? 1) < ALPHA && byFixture.mean * meanDifference(pairs) > 0
  return supported ? undefined : `it does not hold across the ${groups.length} groups of related tasks`
}
