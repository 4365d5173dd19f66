import { detectableEffect, FEWEST_TASKS, plannedSd } from '../../stats/index.js'
import { count, wholePoints } from '../../text/index.js'
import type { Settings } from '../define/settings.js'
import type { EarlierBills } from './earlier-bills.js'
import { runnableTasks, type Plan } from './plan.js'
import { estimateCost } from './preflight.js'
import { blocksOf } from './schedule.js'

const MOST_REPEATS = 20

export interface Split {
  tasks: number
  repeats: number
  /** In pass rate, from 0 to 1. */
  detectable: number
}

export interface BudgetAdvice {
  /** The trials of each arm that the budget pays for. */
  trialsPerArm: number
  /** The split of those that sees the smallest effect; null when they are too few for a verdict. */
  best: Split | null
}

/**
 * How one suite can spend the budget best, once the run's other suites are paid for. Null when no budget binds it, or
 * when a trial's cost cannot be estimated.
 */
export function budgetAdvice(
  plan: Plan,
  plans: readonly Plan[],
  settings: Settings,
  earlier?: EarlierBills,
): BudgetAdvice | null {
  const runnable = runnableTasks(plan)
  const limits = [
    ['costUsd', settings.budgetUsd],
    ['tokens', settings.budgetTokens],
  ] as const
  if (limits.every(([, limit]) => limit === undefined)) return null
  if (plan.arms.length < 2 || plan.shard || runnable.length < FEWEST_TASKS) return null
  const others = plans.filter((other) => other !== plan)
  const reserved = estimateCost(others, others.flatMap(blocksOf), settings, earlier)
  const round = estimateCost([plan], blocksOf({ ...plan, onlyRepeat: 0 }), settings, earlier)
  let trialsPerArm = Infinity
  for (const [unit, limit] of limits) {
    if (limit === undefined) continue
    const cost = round[unit]
    if (cost === null) return null
    const left = Math.max(0, limit - (reserved[unit] ?? 0))
    if (cost > 0) trialsPerArm = Math.min(trialsPerArm, Math.floor((left * runnable.length) / cost))
  }
  return trialsPerArm === Infinity ? null : { trialsPerArm, best: bestSplit(trialsPerArm, runnable.length) }
}

/** Among splits that see the same whole number of points, the one with the fewest repeats. */
function bestSplit(trialsPerArm: number, available: number): Split | null {
  const splits = Array.from({ length: MOST_REPEATS }, (_, index) => index + 1)
    .map((repeats) => ({ tasks: Math.min(available, Math.floor(trialsPerArm / repeats)), repeats }))
    .filter(({ tasks }) => tasks >= FEWEST_TASKS)
    .map(({ tasks, repeats }) => ({
      tasks,
      repeats,
      detectable: detectableEffect({ sd: plannedSd(repeats), tasks, step: 1 }),
    }))
  return splits.toSorted((a, b) => wholePoints(a.detectable) - wholePoints(b.detectable))[0] ?? null
}

export function describeAdvice({ trialsPerArm, best }: BudgetAdvice): string {
  const opening = `the budget pays for about ${count(trialsPerArm, 'trial')} of each arm`
  if (!best) return `${opening}, and a verdict needs ${FEWEST_TASKS} tasks.`
  const reach =
    best.detectable > 1
      ? 'still no effect reliably'
      : `an effect of about ${count(wholePoints(best.detectable), 'point')}`
  return `${opening}. The most sensitive split is ${count(best.tasks, 'task')} × ${count(best.repeats, 'repeat')}: ${reach}.`
}
