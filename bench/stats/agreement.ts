import { sum } from './sample.js'

/**
 * Cohen's kappa, from a square table that counts the items with one rater's label by row and the other's by column.
 * Null where it is undefined: no items, or both raters always gave the same one label.
 */
export function cohenKappa(table: readonly (readonly number[])[]): number | null {
  const total = sum(table.flat())
  const agreed = sum(table.map((row, label) => row[label] ?? 0))
  const byChance = sum(table.map((row, label) => sum(row) * sum(table.map((other) => other[label] ?? 0))))
  return byChance === total ** 2 ? null : (total * agreed - byChance) / (total ** 2 - byChance)
}
