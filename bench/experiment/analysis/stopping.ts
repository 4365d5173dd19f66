import { futileAbove, LOOKS, repeatedP } from '../../stats/index.js'
import { groupBy } from '../../text/index.js'
import { looksOf, type Look } from '../plan/looks.js'
import type { MetricSpec, Plan } from '../plan/plan.js'
import { blocksWithout, type TrialGroup } from '../plan/schedule.js'
import { cellKey, compareRecords, isMeasured, type TrialRecord } from '../record.js'
import type { RunData } from '../store/journal.js'
import { armRecords, readMetric, readPassed, type ArmRecords } from './arm.js'
import { compareArms, PASSED } from './comparisons.js'
import { ALPHA, isShown, lowestOf, measureEffect } from './effect.js'
import { pairsAtWorst, type Question } from './missing.js'
import type { Comparison, StopReason } from './results.js'

// Every executor and every report asks here, so that they cannot disagree.

/** Where a run with `--stop-early` stands. */
export interface Standing {
  /** The latest that it has any record of. Its bounds hold for every figure. */
  look: Look
  stopped: StopReason | undefined
  /** The trials that the stop made needless. */
  saved: TrialGroup[]
}

const FUTILITY_LOOK = 2

/** Only the latest look is judged: once a resume has fixed errors, an earlier one must not undo later trials. */
export function standingOf(plan: Plan, all: readonly TrialRecord[]): Standing | undefined {
  if (!plan.stopEarly) return undefined
  const records = lastAttempts(all.filter(({ suite, run }) => suite === plan.suite && run === plan.run))
  const look = looksOf(plan).find(({ tasks }) => records.every(({ task }) => tasks.has(task)))
  if (!look) return undefined
  const left = blocksWithout(records, [plan])
  const due = look.number < LOOKS && !left.some(({ task }) => look.tasks.has(task))
  const stopped = due ? reasonToStop(plan, armsOf(plan, records), look.number) : undefined
  return { look, stopped, saved: stopped ? left : [] }
}

/** A journal still holds the errored and skipped attempts of a trial that was run again. */
function lastAttempts(records: readonly TrialRecord[]): TrialRecord[] {
  return [...groupBy(records, cellKey).values()].flatMap(
    (attempts) => attempts.find(isMeasured) ?? attempts.slice(0, 1),
  )
}

/** The plans whose run the rule has not stopped. */
export function plansGoingOn({ plans, records }: RunData): Plan[] {
  return plans.filter((plan) => !standingOf(plan, records)?.stopped)
}

/** Of the trials still to run, those that come before their suite's next look. None, once the rule has stopped it. */
export function dueBeforeNextLook(pending: readonly TrialGroup[], { plans, records }: RunData): TrialGroup[] {
  return [...groupBy(pending, ({ suite }) => suite)].flatMap(([name, groups]) => {
    const plan = plans.find(({ suite }) => suite === name)
    const standing = plan && standingOf(plan, records)
    if (!standing) return groups
    const { look, stopped } = standing
    const stages = looksOf(plan)
      .filter(({ number }) => (stopped ? number === look.number : number >= look.number))
      .map(({ tasks }) => groups.filter(({ task }) => tasks.has(task)))
    return stages.find(({ length }) => length > 0) ?? []
  })
}

function armsOf(plan: Plan, records: readonly TrialRecord[]): ArmRecords[] {
  const byArm = groupBy(records.toSorted(compareRecords), ({ arm }) => arm)
  return plan.arms.map(({ name }) => armRecords(name, byArm.get(name) ?? []))
}

/** All arms go on until every candidate is settled, so that they are measured on the same tasks. */
export function reasonToStop(plan: Plan, arms: readonly ArmRecords[], look: number): StopReason | undefined {
  const comparisons = compareArms(arms, plan.metrics, { groupOf: () => undefined, look, signFlips: false })
  const reasons = arms.flatMap((candidate, index) => {
    const own = comparisons.filter((comparison) => comparison.candidate === candidate.name)
    return index > 0 && arms[0] ? [settled({ plan, look, baseline: arms[0], candidate }, own)] : []
  })
  if (reasons.includes(undefined)) return undefined
  return reasons.includes('verdict') ? 'verdict' : 'futility'
}

interface PairAtLook {
  plan: Plan
  look: number
  baseline: ArmRecords
  candidate: ArmRecords
}

function settled(pair: PairAtLook, comparisons: readonly Comparison[]): StopReason | undefined {
  const on = (name: string): Comparison | undefined =>
    comparisons.find(({ metric, p }) => metric === name && p !== null)
  const [passed, cost] = [on('passed'), on('costUsd') ?? on('tokens')]
  if (!passed) return undefined
  const margin = pair.plan.stopEarly?.maxRegression
  if (isShown(passed.verdict)) {
    // A difference in cost that only the first look's steep bound hides is worth the next third.
    const costIsNear = pair.look === 1 && cost && !isShown(cost.verdict) && (cost.p ?? 1) < repeatedP(ALPHA, pair.look)
    return costIsNear || (margin !== undefined && straddles(passed, -margin)) ? undefined : 'verdict'
  }
  if (margin !== undefined || !isFutile(pair, passed)) return undefined
  if (cost && isShown(cost.verdict)) return 'verdict'
  return !cost || isFutile(pair, cost) ? 'futility' : undefined
}

function straddles(passed: Comparison, value: number): boolean {
  return lowestOf(passed) <= value && (passed.high ?? 1) >= value
}

/** Hopeless however the missing values would have come out. */
function isFutile({ plan, look, baseline, candidate }: PairAtLook, { metric, verdict, p }: Comparison): boolean {
  if (look !== FUTILITY_LOOK || verdict !== 'no-detectable-difference') return false
  const question = { baseline, candidate, metric, ...readingOf(metric, plan.metrics[metric]) }
  const atWorst = (['baseline', 'candidate'] as const).map((against) => {
    const pairs = pairsAtWorst(question, { against })
    return pairs ? measureEffect(pairs, question.rule, { look, signFlips: false }).p : p
  })
  return [p, ...atWorst].every((each) => each !== null && each > futileAbove(look))
}

function readingOf(
  metric: string,
  { better = 'lower', scale = 'count' }: MetricSpec = {},
): Pick<Question, 'rule' | 'read'> {
  return metric === 'passed'
    ? { rule: PASSED, read: readPassed }
    : { rule: { better, scale }, read: readMetric(metric) }
}
