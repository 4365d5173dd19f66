// Writes a value as JSON data, in the format of bench/simplify/comparison/values.ts.
/* oxlint-disable no-unused-vars -- the text that follows this one calls `encode` */
const atom = (type, text = '') => ({ $: 'atom', type, text })
const kindOf = (value) => Object.prototype.toString.call(value).slice(8, -1)
const isPlain = (value) => Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null

function encodeScalar(value) {
  if (value === undefined) return atom('undefined')
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value
  if (typeof value === 'number') return Number.isFinite(value) ? value : atom('number', String(value))
  if (typeof value === 'bigint') return atom('bigint', String(value))
  if (kindOf(value) === 'Date') return atom('date', String(value.getTime()))
  return kindOf(value) === 'RegExp' ? atom('regexp', String(value)) : undefined
}

/** An argument that a test passed. It runs none of the argument's own code. */
function encode(argument) {
  const seen = new Set()
  const inner = (value) => {
    const scalar = encodeScalar(value)
    if (scalar !== undefined) return scalar
    if (typeof value === 'function' && Object.keys(value).length === 0)
      return atom('function', Function.prototype.toString.call(value).replace(/cov_ib\d+\(/g, 'void ('))
    if (typeof value !== 'object' || seen.has(value) || seen.add(value).size > 200 || value.length > 200)
      throw new Error()
    const kind = kindOf(value)
    if (kind === 'Array') return Array.from(value, inner)
    if (kind === 'Set') return { $: 'set', items: [...value].map(inner) }
    if (kind === 'Map') return { $: 'map', entries: [...value].map((entry) => entry.map(inner)) }
    // Reading its items would use them up.
    if (/^(?:Generator|\w+ Iterator)$/.test(kind)) return atom('iterator')
    const fields = Object.entries(Object.getOwnPropertyDescriptors(value))
    const isData = fields.length === Reflect.ownKeys(value).length && fields.every(([, field]) => 'value' in field)
    if (kind !== 'Object' || !isPlain(value) || !isData) throw new Error()
    return { $: 'object', entries: fields.map(([key, field]) => [key, inner(field.value)]) }
  }
  try {
    return inner(argument)
  } catch {
    return atom('opaque')
  }
}
