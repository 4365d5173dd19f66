import { z } from 'zod'
import type { Pair } from '../source/snapshot.js'
import type { Input, Signature, Slot } from './inputs.js'
import { atom, entriesOf, isAtom, itemsOf, show, valueSchema, type Value } from './values.js'

/** How to get hold of a function or a class. */
export const routeSchema = z.object({ path: z.string(), name: z.string(), exported: z.boolean() })
export type Route = z.infer<typeof routeSchema>

/** A function that both versions have, and that changed or leads to changed code. */
export interface Target {
  /** `f` or `Class.method`. */
  label: string
  path: string
  line: number
  isPublic: boolean
  isChanged: boolean
  routes: Pair<Route>
  member?: string
  /** The constructor, if the call needs an instance. */
  make?: Signature
  /** Absent when the constructor itself is compared. */
  call?: Signature
  /** Both versions of it and of the changed code that it leads to. */
  code: string
}

const argumentsSchema = z.object({ args: z.array(valueSchema), keywords: z.array(z.tuple([valueSchema, valueSchema])) })
type Arguments = z.infer<typeof argumentsSchema>

/** What `observe` in programs/simplify/ takes. */
export const callSchema = z.object({
  make: argumentsSchema.optional(),
  member: z.string().optional(),
  call: argumentsSchema.optional(),
})
export type Call = z.infer<typeof callSchema>

export function isPythonFile(path: string): boolean {
  return path.endsWith('.py')
}

/** An input holds the constructor's values, and then the function's. */
export function callFor({ make, member, call, path }: Target, slots: readonly Slot[], input: Input): Call {
  const split = make?.parameters.length ?? 0
  const part = (from: number, to?: number): Arguments =>
    argumentsOf(slots.slice(from, to), input.slice(from, to), isPythonFile(path))
  return { make: make && part(0, split), member, call: call && part(split) }
}

function argumentsOf(slots: readonly Slot[], values: Input, isPython: boolean): Arguments {
  const [args, keywords]: [Value[], [Value, Value][]] = [[], []]
  let gaps = 0
  for (const [at, { parameter }] of slots.entries()) {
    const value = values[at] ?? null
    if (isAtom(value, 'absent')) gaps++
    else if (parameter.kind === 'keywords') keywords.push(...(entriesOf(value) ?? []))
    else if (parameter.kind === 'keyword' || (isPython && gaps > 0 && parameter.kind !== 'rest'))
      keywords.push([parameter.name, value])
    else if (!isPython || gaps === 0) {
      const given = parameter.kind === 'rest' ? (itemsOf(value) ?? []) : [value]
      if (given.length > 0) args.push(...Array.from({ length: gaps }, () => atom('undefined')), ...given)
      gaps = 0
    }
  }
  return { args, keywords }
}

/** `f(1, b=2)` or `new Cart([]).total()`. */
export function showCall(label: string, { make, member, call }: Call, isPython: boolean): string {
  const listed = ({ args, keywords }: Arguments): string =>
    `(${[...args.map((value) => show(value, isPython)), ...keywords.map(([key, value]) => `${show(key, isPython).slice(1, -1)}=${show(value, isPython)}`)].join(', ')})`
  const owner = make
    ? `${isPython ? '' : 'new '}${label.split('.')[0]}${listed(make)}${member ? `.${member}` : ''}`
    : label
  return owner + (call ? listed(call) : '')
}
