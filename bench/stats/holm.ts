/** Holm's step-down adjustment of one family of p values, in the order given. A weight is a test's share of the 5%. */
export function holm(pValues: readonly number[], weights: readonly number[] = []): number[] {
  const tests = pValues.map((p, index) => ({ index, weight: weights[index] ?? 1, scaled: p / (weights[index] ?? 1) }))
  const adjusted = [...pValues]
  let left = tests.reduce((total, { weight }) => total + weight, 0)
  let highest = 0
  for (const { index, weight, scaled } of tests.toSorted((a, b) => a.scaled - b.scaled)) {
    highest = Math.max(highest, Math.min(1, left * scaled))
    adjusted[index] = highest
    left -= weight
  }
  return adjusted
}
