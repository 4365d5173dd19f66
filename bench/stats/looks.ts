import { normalCdf, normalQuantile } from './distributions.js'

/** A run that may stop early is looked at after each third of its tasks. */
export const LOOKS = 3

/** O'Brien and Fleming's bound on |z| at the last look. With it, the three looks together err 5% of the time. */
const LAST_BOUND = 2.004036

/** A look gives up on an effect that has less chance than this of a verdict at the end. */
const LEAST_CHANCE = 0.1
const SLICES = 64

function zOf(p: number): number {
  return -normalQuantile(Math.max(p, 1e-300) / 2)
}

/** The two-sided p under which one test rejects: 0.05, or at the three looks 0.0005, 0.014 and 0.045. */
export function levelAt(look?: number): number {
  return look === undefined ? 0.05 : 2 * normalCdf(-LAST_BOUND * Math.sqrt(LOOKS / look))
}

/**
 * The repeated p value: how often equal arms would cross, at any of the looks, the bounds that `p` just reaches at this
 * one. It is under 0.05 exactly when `p` is under `levelAt(look)`, and holds whatever made the run stop.
 */
export function repeatedP(p: number, look: number): number {
  // The bounds are level on the scale of a sum of three standard normal steps.
  const bound = zOf(p) * Math.sqrt(look)
  const beyond = (centre: number, sd: number): number =>
    normalCdf((centre - bound) / sd) + normalCdf((-centre - bound) / sd)
  // Given the sum at the second look, the first and the last are independent. Simpson's rule integrates over it.
  let inside = 0
  for (let slice = 0; slice <= SLICES; slice++) {
    const second = (bound * slice) / SLICES
    const [first, last] = [beyond(second / 2, Math.SQRT1_2), beyond(second, 1)]
    const weight = slice === 0 || slice === SLICES ? 1 : 2 + 2 * (slice % 2)
    inside += (weight * (first + last - first * last) * Math.exp(-(second ** 2) / 4)) / Math.sqrt(4 * Math.PI)
  }
  return Math.min(1, beyond(0, Math.SQRT2) + (2 * inside * bound) / (3 * SLICES))
}

/** The repeated p above which an effect, if it goes on as it has, is unlikely to end in a verdict. */
export function futileAbove(look: number): number {
  const done = look / LOOKS
  const z = Math.sqrt(done) * (LAST_BOUND + normalQuantile(LEAST_CHANCE) * Math.sqrt(1 - done))
  return repeatedP(2 * normalCdf(-z), look)
}
