import type { PlainValues } from '../record.js'

/** Stands in place of a condition's value where it cannot reach the arm. It differs from no other value. */
export const NOT_APPLIED = 'not applied'

/** The conditions that hold for these arms: one that reaches none of them is not applied. */
export function conditionsFor(
  conditions: PlainValues,
  arms: readonly { notApplied?: readonly string[] }[],
): PlainValues {
  const reachesNone = (name: string): boolean => arms.every(({ notApplied }) => notApplied?.includes(name))
  return Object.fromEntries(
    Object.entries(conditions).map(([name, value]) => [name, reachesNone(name) ? NOT_APPLIED : value]),
  )
}
