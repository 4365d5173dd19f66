import { InputError } from '../../files/index.js'
import { FEWEST_TASKS, LOOKS, shuffled } from '../../stats/index.js'
import { compareText } from '../../text/index.js'
import type { Settings } from '../define/settings.js'
import { isMeasured } from '../record.js'
import type { RunData } from '../store/journal.js'
import { planAdditions } from './plan-changes.js'
import { runnableTasks, type Plan } from './plan.js'
import { seedFor } from './schedule.js'

/** With fewer, two thirds of the tasks are too few for a verdict. */
export const FEWEST_TASKS_TO_STOP: number = Math.ceil((FEWEST_TASKS * LOOKS) / (LOOKS - 1))

export interface Look {
  /** Counts from 1. */
  number: number
  /** All that must have ended by then, earlier looks' tasks and skipped ones included. */
  tasks: ReadonlySet<string>
  /** How many of those can run. */
  size: number
}

/** The looks come after each third of the tasks, in a seeded order. One with too few for a verdict is not taken. */
export function looksOf(plan: Plan): Look[] {
  const skipped = plan.tasks.filter(({ skip }) => skip !== undefined).map(({ id }) => id)
  const order = shuffled(runnableTasks(plan).toSorted(compareText), seedFor(plan.seed ?? 0, 'looks'))
  return Array.from({ length: LOOKS }, (_, index) => {
    const size = Math.floor((order.length * (index + 1)) / LOOKS)
    return { number: index + 1, tasks: new Set([...skipped, ...order.slice(0, size)]), size }
  }).filter(({ size }) => size >= FEWEST_TASKS)
}

/** Stamps the stopping rule on each plan that it can shorten. A resumed run keeps the rule that it began with. */
export function withStoppingRule(plans: readonly Plan[], earlier: RunData | undefined, settings: Settings): Plan[] {
  if (!settings.stopEarly) return [...plans]
  if (settings.shard)
    throw new InputError('--stop-early needs every result at each look, and a shard sees only its own. Use --queue.')
  return plans.map((plan) => {
    if (plan.arms.length < 2 || looksOf(plan).length < 2) return plan
    const before = earlier?.plans.find(({ suite }) => suite === plan.suite)
    const seen = earlier?.records.some((record) => record.suite === plan.suite && isMeasured(record))
    const [change] = before?.stopEarly ? planAdditions(before, plan) : ['it began without --stop-early']
    if (before && seen && change !== undefined) {
      throw new InputError(
        `${plan.suite}: cannot resume, because ${change}, and the looks of --stop-early must be planned before any result is in. Undo that, or start again with --fresh.`,
      )
    }
    const maxRegression = settings.gates.maxRegression ?? plan.gates?.maxRegression ?? before?.stopEarly?.maxRegression
    return { ...plan, stopEarly: { maxRegression } }
  })
}
