import { createHash } from 'node:crypto'
import { compareText } from './order.js'

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex')
}

/** JSON with sorted keys, so that equal values give equal text. Functions stand as their source. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item === 'function' || typeof item === 'bigint' || item instanceof RegExp) return String(item)
    if (item instanceof Map || item instanceof Set) return [...item]
    if (item === null || typeof item !== 'object' || Array.isArray(item)) return item
    return Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => compareText(a, b)))
  })
}

/** A short, stable name for a value's content. */
export function fingerprint(value: unknown): string {
  return sha256(canonicalJson(value ?? null)).slice(0, 16)
}
