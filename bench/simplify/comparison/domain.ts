import * as fc from 'fast-check'
import { valuesOf, type Landmarks } from '../../differential/index.js'
import { atom, entriesOf, isAtom, isTagged, itemsOf, type Collection, type Value } from './values.js'

export type Wrap = 'array' | Collection['$']

/** The values that a parameter may take. */
export type Domain =
  | { kind: 'string' | 'boolean' }
  | { kind: 'number'; fractions: boolean }
  | { kind: 'exactly'; value: Value }
  | { kind: 'list'; wrap: Wrap; item: Domain }
  | { kind: 'tuple'; wrap: Wrap; items: Domain[] }
  | { kind: 'object'; fields: Field[]; rest?: Domain }
  | { kind: 'union'; options: Domain[] }
  /** A type that allows anything. What the tests pass, or the body implies, narrows it. */
  | { kind: 'any' }

export interface Field {
  name: string
  domain: Domain
  optional: boolean
}

export const ANY: Domain = { kind: 'any' }
export const STRING: Domain = { kind: 'string' }
export const INTEGER: Domain = { kind: 'number', fractions: false }
/** No value at all: a type that we cannot make values of. */
export const NOTHING: Domain = { kind: 'union', options: [] }

export function exactly(value: Value): Domain {
  return { kind: 'exactly', value }
}

export function union(all: readonly Domain[]): Domain {
  const flat = all.flatMap((domain) => (domain.kind === 'union' ? domain.options : [domain]))
  const options = [...new Map(flat.map((domain) => [JSON.stringify(domain), domain])).values()]
  return options.length === 1 && options[0] ? options[0] : { kind: 'union', options }
}

export function wrapOf(value: Value): string | undefined {
  return Array.isArray(value) ? 'array' : isTagged(value) ? value.$ : undefined
}

export function fits(domain: Domain, value: Value): boolean {
  switch (domain.kind) {
    case 'any':
      return true
    case 'number':
      return typeof value === 'number' || isAtom(value, 'float', 'int')
    case 'exactly':
      return JSON.stringify(value) === JSON.stringify(domain.value)
    case 'union':
      return domain.options.some((option) => fits(option, value))
    case 'list':
      return wrapOf(value) === domain.wrap && (itemsOf(value) ?? []).every((item) => fits(domain.item, item))
    case 'tuple': {
      const items = itemsOf(value) ?? []
      const isAlike = wrapOf(value) === domain.wrap && items.length === domain.items.length
      return isAlike && domain.items.every((item, at) => fits(item, items[at] ?? null))
    }
    case 'object': {
      const entries = entriesOf(value) ?? []
      const domainOf = (key: Value): Domain =>
        domain.fields.find(({ name }) => name === key)?.domain ?? domain.rest ?? NOTHING
      const isWhole = domain.fields.every(({ name, optional }) => optional || entries.some(([key]) => key === name))
      return wrapOf(value) === 'object' && isWhole && entries.every(([key, field]) => fits(domainOf(key), field))
    }
    default:
      return typeof value === domain.kind
  }
}

/** Undefined if the domain has no value that can be made. */
export function arbitraryOf(domain: Domain, marks: Landmarks, isPython: boolean): fc.Arbitrary<Value> | undefined {
  const inner = (part: Domain): fc.Arbitrary<Value> | undefined => arbitraryOf(part, marks, isPython)
  switch (domain.kind) {
    case 'any':
      return inner(INTEGER)
    case 'exactly':
      return fc.constant(domain.value)
    case 'union': {
      const options = domain.options.flatMap((option) => inner(option) ?? [])
      return options.length > 0 ? fc.oneof(...options) : undefined
    }
    case 'list': {
      const item = inner(domain.item)
      return (item ? fc.array(item, { maxLength: 5 }) : fc.constant([])).map((items) =>
        wrapped(domain.wrap, [...items]),
      )
    }
    case 'tuple': {
      const items = domain.items.flatMap((item) => inner(item) ?? [])
      return items.length < domain.items.length ? undefined : fc.tuple(...items).map((all) => wrapped(domain.wrap, all))
    }
    case 'object':
      return objectsOf(domain.fields, domain.rest && inner(domain.rest), marks, inner)
    default: {
      const type = domain.kind === 'number' && !domain.fractions ? 'integer' : domain.kind
      // A large count makes a large result, and shows nothing more.
      const numbers = marks.numbers.filter((number) => number <= 1e7)
      return valuesOf({ type }, { ...marks, numbers }).map((value) => {
        if (typeof value !== 'number') return typeof value === 'string' ? value : value === true
        return isPython && type === 'number' && Number.isInteger(value) ? atom('float', `${value}.0`) : value
      })
    }
  }
}

function objectsOf(
  fields: readonly Field[],
  rest: fc.Arbitrary<Value> | undefined,
  marks: Landmarks,
  inner: (domain: Domain) => fc.Arbitrary<Value> | undefined,
): fc.Arbitrary<Value> | undefined {
  const parts: fc.Arbitrary<[Value, Value][]>[] = []
  for (const { name, domain, optional } of fields) {
    const present = inner(domain)?.map((value): [Value, Value][] => [[name, value]])
    if (!present && !optional) return undefined
    if (present) parts.push(optional ? fc.oneof(fc.constant<[Value, Value][]>([]), present) : present)
  }
  const keys = ['a', 'b', 'key', ...marks.strings].filter((key) => fields.every(({ name }) => name !== key))
  if (rest && keys.length > 0)
    parts.push(
      fc.uniqueArray(fc.tuple<[Value, Value]>(fc.constantFrom(...keys), rest), {
        maxLength: 3,
        selector: ([key]) => key,
      }),
    )
  return fc.tuple(...parts).map((entries) => ({ $: 'object', entries: entries.flat(1) }))
}

export function wrapped(wrap: Wrap, items: Value[]): Value {
  return wrap === 'array' ? items : { $: wrap, items }
}
