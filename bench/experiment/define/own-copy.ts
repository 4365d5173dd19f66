/** Copies plain objects and arrays, deeply, so that one trial cannot change the next one's task. The rest is shared. */
export function ownCopy<Value>(value: Value, copies = new Map<unknown, Value>()): Value {
  const isPlain =
    Array.isArray(value) ||
    (typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype)
  if (!isPlain) return value
  const made = copies.get(value)
  if (made !== undefined) return made
  const copy: Value & object = Object.assign(Array.isArray(value) ? [] : {}, value)
  copies.set(value, copy)
  for (const [key, item] of Object.entries(copy)) Reflect.set(copy, key, ownCopy(item, copies))
  return copy
}
