import { fingerprint, redact } from '../../text/index.js'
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

/** A text that is stored to be compared. One that holds a secret becomes its hash, so that a change still shows. */
export function withoutSecret(text: string): string {
  return redact(text) === text ? text : fingerprint(text)
}

export function storable(conditions: PlainValues = {}): PlainValues {
  return Object.fromEntries(
    Object.entries(conditions).map(([name, value]) => [name, typeof value === 'string' ? withoutSecret(value) : value]),
  )
}
