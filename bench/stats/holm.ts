/** Holm's step-down adjustment of one family of p values, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues]
  const ascending = [...pValues.entries()].toSorted(([, a], [, b]) => a - b)
  let highest = 0
  for (const [rank, [index, p]] of ascending.entries()) {
    highest = Math.max(highest, Math.min(1, (pValues.length - rank) * p))
    adjusted[index] = highest
  }
  return adjusted
}
