import { detectableEffect, FEWEST_TASKS, plannedSd, tasksNeeded } from '../../stats/index.js'
import { count } from '../../text/index.js'

const REPEATS = 5
const WORTHWHILE_EFFECT = 0.2

export interface Power {
  repeats: number
  /** The smallest difference in pass rate that is found 80% of the time; null with too few tasks for a verdict. */
  detectableEffect: number | null
  tasksForTwentyPoints: number
}

export function powerOf(tasks: number): Power {
  const design = { sd: plannedSd(REPEATS), step: 1 }
  return {
    repeats: REPEATS,
    detectableEffect: tasks < FEWEST_TASKS ? null : detectableEffect({ ...design, tasks }),
    tasksForTwentyPoints: tasksNeeded({ ...design, effect: WORTHWHILE_EFFECT }),
  }
}

export function describePower(tasks: number): string {
  const { repeats, detectableEffect: effect, tasksForTwentyPoints: needed } = powerOf(tasks)
  const now =
    effect === null
      ? `With ${count(tasks, 'task')} no effect can be detected: a verdict needs at least ${FEWEST_TASKS}.`
      : `At ${repeats} repeats, ${count(tasks, 'task')} can detect a difference of about ${Math.round(100 * effect)} points in pass rate.`
  return tasks < needed ? `${now} A difference of 20 points needs about ${needed} tasks.` : now
}
