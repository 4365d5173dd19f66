/** Remembers the result for each key. With `most` results, it forgets them all and starts again. */
export function memoize<Result, Key = string>(compute: (key: Key) => Result, most = Infinity): (key: Key) => Result {
  const known = new Map<Key, { result: Result }>()
  return (key) => {
    if (known.size >= most) known.clear()
    const entry = known.get(key) ?? { result: compute(key) }
    known.set(key, entry)
    return entry.result
  }
}
