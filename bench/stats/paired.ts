import { tQuantile, tTwoSidedP } from './distributions.js'
import { levelAt, repeatedP } from './looks.js'
import { mean, standardDeviation } from './sample.js'

/** With fewer tasks there is no verdict: even a win on every task would not pass the sign-flip test. */
export const FEWEST_TASKS = 6

/** One task gives an estimate, but no interval. */
export type PairedTest =
  | { mean: number; sd: number; se: number; low: number; high: number; p: number }
  | { mean: number; sd: null; se: null; low: null; high: null; p: null }

/**
 * The smallest standard error allowed: that of one task changing by `step`. Without it, equal differences would give an
 * interval of zero width.
 */
export function flooredError(sd: number, tasks: number, step: number): number {
  return Math.max(sd / Math.sqrt(tasks), step / tasks)
}

/**
 * A t test on one difference per task. The 95% interval and the two-sided p come from the same statistic. At a `look`,
 * both are adjusted for all of the run's looks.
 */
export function pairedTest(differences: readonly number[], step: number, look?: number): PairedTest {
  const tasks = differences.length
  if (tasks === 0 || !differences.every((difference) => Number.isFinite(difference))) {
    throw new RangeError('A paired test needs at least one difference, and only finite ones.')
  }
  if (!(step > 0)) throw new RangeError(`A paired test needs a step above 0, not ${step}.`)
  const estimate = mean(differences)
  const sd = standardDeviation(differences)
  if (sd === null) return { mean: estimate, sd, se: null, low: null, high: null, p: null }
  const se = flooredError(sd, tasks, step)
  const reach = tQuantile(1 - levelAt(look) / 2, tasks - 1) * se
  const p = tTwoSidedP(estimate / se, tasks - 1)
  return {
    mean: estimate,
    sd,
    se,
    low: estimate - reach,
    high: estimate + reach,
    p: look === undefined ? p : repeatedP(p, look),
  }
}
