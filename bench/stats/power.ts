import { chiSquareQuantile, normalCdf, tQuantile } from './distributions.js'
import { levelAt } from './looks.js'
import { FEWEST_TASKS, flooredError } from './paired.js'
import { mean } from './sample.js'

interface Design {
  /** The spread of the per-task differences. */
  sd: number
  tasks: number
  step: number
  /** The look of a run that may stop early. */
  look?: number
}

/** The smallest true effect that is found 80% of the time. Infinite under two tasks. */
export function detectableEffect({ sd, tasks, step, look }: Design): number {
  if (tasks < 2) return Infinity
  return (tQuantile(1 - levelAt(look) / 2, tasks - 1) + tQuantile(0.8, tasks - 1)) * flooredError(sd, tasks, step)
}

const MOST_TASKS = 2 ** 24

/** The fewest tasks that give a verdict and detect this effect. Infinite when millions would not. */
export function tasksNeeded({ sd, effect, step }: { sd: number; effect: number; step: number }): number {
  const detects = (tasks: number): boolean => detectableEffect({ sd, tasks, step }) <= Math.abs(effect)
  let tooFew = FEWEST_TASKS - 1
  let enough = FEWEST_TASKS
  while (!detects(enough)) {
    if (enough > MOST_TASKS) return Infinity
    tooFew = enough
    enough *= 2
  }
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2)
    if (detects(middle)) enough = middle
    else tooFew = middle
  }
  return enough
}

const SLICES = 200

/** How often an unchanged candidate's lower bound lies above `-margin`. Before a run, take `sd` from `unchangedSd`. */
export function chanceToPassRegressionGate({ sd, tasks, step, margin }: Design & { margin: number }): number {
  if (tasks < FEWEST_TASKS) return 0
  const df = tasks - 1
  const t = tQuantile(0.975, df)
  if (sd === 0) return Number(t * flooredError(0, tasks, step) < margin)
  // The interval's width varies from run to run too, so average over the spreads that a run may see.
  const chances = Array.from({ length: SLICES }, (_, slice) => {
    const seenSd = sd * Math.sqrt(chiSquareQuantile((slice + 0.5) / SLICES, df) / df)
    return normalCdf((margin - t * flooredError(seenSd, tasks, step)) / (sd / Math.sqrt(tasks)))
  })
  return mean(chances)
}

/** The mean of p(1 − p), for tasks whose pass rates lie evenly between 0 and 1. */
const TRIAL_VARIANCE = 1 / 6

/** How far a real change's effect is assumed to differ from task to task. No number of repeats removes it. */
const EFFECT_SD = 0.235

/** The spread of per-task differences in pass rate between two equal arms. */
export function unchangedSd(repeats: number): number {
  return Math.sqrt((2 * TRIAL_VARIANCE) / repeats)
}

/** The spread of per-task differences in pass rate to assume before a run: 0.35 at five repeats. */
export function plannedSd(repeats: number): number {
  return Math.hypot(unchangedSd(repeats), EFFECT_SD)
}
