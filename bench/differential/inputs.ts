import * as fc from 'fast-check'

export type ValueType = 'string' | 'integer' | 'number' | 'boolean' | 'null' | 'array' | 'object'

/** The part of JSON Schema that describes a parameter. */
export interface Shape {
  type?: ValueType | ValueType[]
  nullable?: boolean
  enum?: unknown[]
  minimum?: number
  maximum?: number
  minLength?: number
  maxLength?: number
  items?: Shape
  minItems?: number
  maxItems?: number
  properties?: Record<string, Shape>
  required?: string[]
  examples?: unknown[]
  anyOf?: Shape[]
}

/** The constants of the code and the requirement, where behaviour tends to change. */
export interface Landmarks {
  numbers: number[]
  strings: string[]
}

const MOST_LANDMARKS = 40
const SPREAD = 1000
const USUAL_ITEMS = 6
const MOST_ITEMS = 100
const DEEPEST = 6

export function landmarksIn(text: string): Landmarks {
  const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)].slice(0, MOST_LANDMARKS)
  const numbers = (text.match(/(?<![\w.])\d[\d_]{0,11}(?:\.\d{1,6})?/g) ?? []).map((digits) =>
    Number(digits.replaceAll('_', '')),
  )
  const strings = [...text.matchAll(/(["'`])([^"'`\\\n]{1,30})\1/g)].map((match) => match[2] ?? '')
  return {
    numbers: distinct(numbers).flatMap((number) => [number - 1, number, number + 1]),
    strings: distinct(strings),
  }
}

/** Argument lists for parameters of these shapes. Throws when no value can have one of them. */
export function argumentsFor(shapes: readonly Shape[], landmarks: Landmarks): fc.Arbitrary<unknown[]> {
  return fc.tuple(...shapes.map((shape) => valuesOf(shape, landmarks, 0)))
}

export function valuesOf(shape: Shape, landmarks: Landmarks, depth = 0): fc.Arbitrary<unknown> {
  if (depth > DEEPEST) throw new Error('it nests too deeply')
  if (shape.enum) return fc.constantFrom(...shape.enum)
  if (shape.anyOf) return fc.oneof(...shape.anyOf.map((choice) => valuesOf(choice, landmarks, depth + 1)))
  const types = [shape.type ?? (shape.properties ? 'object' : 'string')].flat()
  const choices = types.filter((type) => type !== 'null').map((type) => valuesOfType(type, shape, landmarks, depth))
  if (choices.length === 0) return fc.constant(null)
  const values = fc.oneof(...choices)
  return shape.nullable || types.includes('null') ? fc.option(values, { freq: 4 }) : values
}

function valuesOfType(type: ValueType, shape: Shape, landmarks: Landmarks, depth: number): fc.Arbitrary<unknown> {
  const inner = (part: Shape): fc.Arbitrary<unknown> => valuesOf(part, landmarks, depth + 1)
  if (type === 'boolean') return fc.boolean()
  if (type === 'string') return stringsFor(shape, landmarks)
  if (type === 'integer' || type === 'number') return numbersFor(shape, landmarks, type === 'integer' ? 1 : 100)
  if (type === 'array') {
    const { minItems: minLength = 0, maxItems = Infinity } = shape
    if (minLength > MOST_ITEMS) throw new Error(`it asks for more than ${MOST_ITEMS} items`)
    const maxLength = Math.min(maxItems, minLength + USUAL_ITEMS)
    return fc.array(inner(shape.items ?? {}), { minLength, maxLength })
  }
  const fields = Object.entries(shape.properties ?? {}).map(([name, part]) => [name, inner(part)] as const)
  const requiredKeys = fields.map(([name]) => name).filter((name) => shape.required?.includes(name) ?? true)
  return fc.record(Object.fromEntries(fields), { requiredKeys, noNullPrototype: true })
}

/** A few short strings, so that duplicates and empty ones are common; given examples, those set the format. */
function stringsFor(
  { minLength = 0, maxLength = Infinity, examples = [] }: Shape,
  landmarks: Landmarks,
): fc.Arbitrary<unknown> {
  const given = examples.filter((example) => typeof example === 'string')
  const fits = (text: string): boolean => text.length >= minLength && text.length <= maxLength
  if (given.length > 0) return fc.constantFrom(...[''].filter(fits), ...given)
  if (minLength > SPREAD) throw new Error(`it asks for strings of more than ${SPREAD} characters`)
  const unit = fc.constantFrom('a', 'b', 'A', 'Z', '0', '7', ' ', '-', '.')
  const free = fc.string({ unit, minLength, maxLength: Math.min(maxLength, minLength + 12) })
  const pools = [['', 'a', 'b'], ['', 'A', ' ', ' a ', '0'], landmarks.strings].map((pool) => pool.filter(fits))
  return fc.oneof(
    { withCrossShrink: true },
    free,
    ...pools.filter((pool) => pool.length > 0).map((pool) => fc.constantFrom(...pool)),
  )
}

/** Whole multiples of 1 / `steps`. Small values and the code's own constants are the most likely. */
function numbersFor(
  { minimum, maximum, examples = [] }: Shape,
  landmarks: Landmarks,
  steps: number,
): fc.Arbitrary<unknown> {
  const low = minimum ?? Math.min(0, maximum ?? 0) - SPREAD
  const high = maximum ?? Math.max(0, low) + SPREAD
  const between = (from: number, to: number): fc.Arbitrary<number> =>
    fc.integer({ min: Math.ceil(from * steps), max: Math.floor(to * steps) }).map((value) => value / steps)
  const marks = [
    0,
    1,
    2,
    3,
    -1,
    low,
    high,
    ...landmarks.numbers,
    ...examples.filter((example) => typeof example === 'number'),
  ].filter((mark) => mark >= low && mark <= (maximum ?? Infinity) && (steps > 1 || Number.isInteger(mark)))
  const near = Math.min(Math.max(0, low), high)
  const small = between(Math.max(low, near - 10), Math.min(high, near + 10))
  return fc.oneof({ withCrossShrink: true }, between(low, high), small, {
    arbitrary: fc.constantFrom(...marks),
    weight: 2,
  })
}
