/** Compensated (Neumaier), so that rounding does not build up over 100,000 values. */
export function sum(values: readonly number[]): number {
  let total = 0
  let lost = 0
  for (const value of values) {
    const next = total + value
    lost += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total
    total = next
  }
  return Number.isFinite(total) ? total + lost : total
}

/** NaN for no values: check first, or use `describeSample`. */
export function mean(values: readonly number[]): number {
  return sum(values) / values.length
}

/** The sample standard deviation; null under two values. */
export function standardDeviation(values: readonly number[]): number | null {
  if (values.length < 2) return null
  const centre = mean(values)
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1))
}

export interface Sample {
  count: number
  mean: number
  median: number
  min: number
  max: number
  /** Null for one value. */
  sd: number | null
  /** By nearest rank, so it is always one of the values. */
  p95: number
}

/** Null for no values. The order of the values does not matter. */
export function describeSample(values: readonly number[]): Sample | null {
  const count = values.length
  if (count === 0) return null
  const sorted = values.toSorted((a, b) => a - b)
  const ranked = (rank: number): number => sorted[rank - 1] ?? Number.NaN
  return {
    count,
    mean: mean(sorted),
    median: (ranked(Math.ceil(count / 2)) + ranked(Math.floor(count / 2) + 1)) / 2,
    min: ranked(1),
    max: ranked(count),
    sd: standardDeviation(sorted),
    p95: ranked(Math.ceil((95 * count) / 100)),
  }
}
