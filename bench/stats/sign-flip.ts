import { normalCdf } from './distributions.js'
import { seededRandom } from './random.js'
import { sum } from './sample.js'

const MOST_ENUMERATED = 26
const MOST_COUNTING_STEPS = 2e7
const MOST_SAMPLED = 240
const DRAWS = 10_000
const SIGNS_PER_NUMBER = 30

/**
 * The two-sided p of the sign-flip test: the share of all ways to sign the differences whose sum lies as far from 0
 * as the real one. Exact for few tasks and for differences on a grid, as pass rates are; else a seeded estimate.
 */
export function signFlipP(differences: readonly number[]): number {
  const magnitudes = differences.map(Math.abs).toSorted((a, b) => b - a)
  // Sums that are equal on paper differ in their last digits, and must still count as ties.
  const tolerance = (magnitudes[0] ?? 0) * 1e-9
  const sizes = magnitudes.filter((size) => size > tolerance)
  const observed = Math.abs(sum(differences))
  if (observed <= tolerance) return 1
  if (sizes.length <= MOST_ENUMERATED) return byEnumeration(sizes, observed - tolerance)
  const unit = gridUnit(sizes, tolerance)
  if (unit === undefined) return bySampling(sizes, observed - tolerance)
  const units = sizes.map((size) => Math.round(size / unit))
  if (units.length * sum(units) <= MOST_COUNTING_STEPS) return byCounting(units, Math.round(observed / unit))
  // Sums lie two units apart, so the edge of the tail is one unit further in.
  return bySampling(sizes, observed - unit)
}

/** Pairs each signed sum of one half with the sums of the other half that reach `edge`. */
function byEnumeration(sizes: readonly number[], edge: number): number {
  const middle = Math.floor(sizes.length / 2)
  const right = signedSums(sizes.slice(middle)).toReversed()
  let reaching = 0
  let extreme = 0
  for (const left of signedSums(sizes.slice(0, middle))) {
    while (left + (right[reaching] ?? -Infinity) >= edge) reaching++
    extreme += reaching
  }
  return Math.min(1, (2 * extreme) / 2 ** sizes.length)
}

function signedSums(sizes: readonly number[]): Float64Array {
  let sums = [0]
  for (const size of sizes) sums = [...sums.map((total) => total - size), ...sums.map((total) => total + size)]
  return Float64Array.from(sums).toSorted()
}

/** The largest number of which every size is a whole multiple, by Euclid's algorithm, if there is a useful one. */
function gridUnit(sizes: readonly number[], tolerance: number): number | undefined {
  const divisor = (a: number, b: number): number =>
    b <= tolerance ? a : divisor(b, Math.abs(a - b * Math.round(a / b)))
  const unit = sizes.reduce((found, size) => divisor(size, found))
  const fits = (size: number): boolean => Math.abs(size - unit * Math.round(size / unit)) <= tolerance
  return unit > tolerance * 1e4 && sizes.every(fits) ? unit : undefined
}

/** Builds the distribution of the total that gets a minus sign, one difference at a time. */
function byCounting(units: readonly number[], observed: number): number {
  const mostFlipped = Math.floor((sum(units) - observed) / 2)
  const chances = new Float64Array(mostFlipped + 1)
  chances[0] = 1
  for (const size of units) {
    for (let total = mostFlipped; total >= 0; total--) {
      chances[total] = ((chances[total] ?? 0) + (total >= size ? (chances[total - size] ?? 0) : 0)) / 2
    }
  }
  return Math.min(1, 2 * sum([...chances]))
}

/** Draws signs for the largest sizes. The many smaller ones add up to a normal variable, which needs no draws. */
function bySampling(descending: readonly number[], edge: number): number {
  const largest = descending.slice(0, MOST_SAMPLED)
  const restSd = Math.sqrt(sum(descending.slice(MOST_SAMPLED).map((size) => size ** 2)))
  const reaches = (total: number): number => (restSd === 0 ? Number(total >= edge) : normalCdf((total - edge) / restSd))
  const random = seededRandom(1)
  // The real signs count as a draw, so that an estimate is never 0.
  let extreme = 1
  for (let draw = 1; draw < DRAWS; draw++) {
    const total = randomlySignedSum(largest, random)
    extreme += reaches(total) + reaches(-total)
  }
  return Math.min(1, extreme / DRAWS)
}

function randomlySignedSum(sizes: readonly number[], random: () => number): number {
  let total = 0
  let signs = 0
  for (let index = 0; index < sizes.length; index++) {
    signs = index % SIGNS_PER_NUMBER === 0 ? Math.floor(random() * 2 ** SIGNS_PER_NUMBER) : signs >> 1
    total += (2 * (signs & 1) - 1) * (sizes[index] ?? 0)
  }
  return total
}
