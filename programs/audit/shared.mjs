/** Turns a result into JSON text in which equal answers are equal. */
export function plain(result) {
  return (
    JSON.stringify(result ?? null, (_, value) => {
      const kind = Object.prototype.toString.call(value)
      if (kind === '[object Set]' || kind === '[object Generator]') return [...value]
      if (kind === '[object Map]') return Object.fromEntries(value)
      if (typeof value === 'bigint') return Number(value)
      if (typeof value !== 'number' || Number.isInteger(value)) return value
      return Number.isFinite(value) ? Number(value.toPrecision(12)) : String(value)
    }) ?? 'null'
  )
}

/** Gives the function for `name` or `Class.method`, from the value of the name's first part. */
export function bind(owner, method) {
  if (method === undefined) return owner
  return (...args) => (method in owner ? owner : new owner())[method](...args)
}
