/** The 0.975 quantile of the normal distribution. */
const Z = 1.959963984540054

/** The 95% Wilson interval of a rate. With no trials, every rate is possible. */
export function wilson(successes: number, trials: number): { low: number; high: number } {
  if (trials === 0) return { low: 0, high: 1 }
  const centre = (successes + Z ** 2 / 2) / (trials + Z ** 2)
  const reach = (Z * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4)) / (trials + Z ** 2)
  return { low: successes === 0 ? 0 : centre - reach, high: successes === trials ? 1 : centre + reach }
}

/** pass@k: the unbiased estimate of the chance that at least one of k tries passes. */
export function passAtK(trials: number, passed: number, k: number): number {
  return 1 - passHatK(trials, trials - passed, k)
}

/** pass^k: the unbiased estimate of the chance that all of k tries pass. */
export function passHatK(trials: number, passed: number, k: number): number {
  if (k < 1 || k > trials) throw new RangeError(`${trials} trials give no estimate for k = ${k}.`)
  if (passed < k) return 0
  let chance = 1
  for (let drawn = 0; drawn < k; drawn++) chance *= (passed - drawn) / (trials - drawn)
  return chance
}
