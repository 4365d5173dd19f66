// Whether TypeScript code that compiled against the old declarations still does.
import type { TypedName, TypedSignature, TypeShape } from '../../project/index.js'
import { sides, type Pair, type Side } from '../source/snapshot.js'
import type { Modules } from './modules.js'

/** Users pass an input, so it may widen. They receive an output, so it may narrow. A named type can be either. */
type Role = 'input' | 'output' | 'either'
/** Undefined where only a compiler could tell. */
type Kept = boolean | undefined

export interface TypeChange {
  change: string
  unsure: boolean
}

interface Placed {
  path: string
  shape: TypeShape
}

// Types can refer to themselves. What is alike this far down counts as kept.
const DEEPEST = 4

const all = (answers: Kept[]): Kept => (answers.includes(false) ? false : !answers.includes(undefined) || undefined)
const any = (answers: Kept[]): Kept => answers.includes(true) || (answers.includes(undefined) ? undefined : false)

export class TypeComparison {
  readonly #modules: Pair<Modules>
  readonly #paths: Pair<string>

  /** `paths` are the modules that hold the two declarations. */
  constructor(modules: Pair<Modules>, paths: Pair<string>) {
    this.#modules = modules
    this.#paths = paths
  }

  ofDeclarations(before: TypeShape, after: TypeShape): TypeChange[] {
    return this.#ofTypes(before, after, 'either', 'is another type')
  }

  /** Each old overload needs a new one that takes its calls. */
  ofSignatures(before: readonly TypedSignature[], after: readonly TypedSignature[]): TypeChange[] {
    const [first] = callable(before).flatMap((old) => {
      const attempts = callable(after).map((now) => this.#ofSignature(old, now))
      if (attempts.some(({ length }) => length === 0)) return []
      return [attempts.find((changes) => changes.every(({ unsure }) => unsure)) ?? attempts[0] ?? []]
    })
    return first ?? []
  }

  #ofSignature(before: TypedSignature, after: TypedSignature): TypeChange[] {
    const sure = (change: string): TypeChange[] => [{ change, unsure: false }]
    const isRest = (parameter?: TypedName): boolean => parameter?.name.startsWith('...') ?? false
    return [
      ...before.parameters.flatMap((old, at) => {
        const now = after.parameters[at]
        if (!now) return isRest(after.parameters.at(-1)) ? [] : sure(`lost its parameter ${old.name}`)
        if (old.optional && !now.optional) return sure(`has a parameter ${old.name} that is no longer optional`)
        const type = isRest(now) && !isRest(old) && now.type?.kind === 'array' ? now.type.item : now.type
        return this.#ofTypes(
          orUndefined(old),
          orUndefined({ ...now, type }),
          'input',
          `has a parameter ${old.name} of another type`,
        )
      }),
      ...after.parameters
        .slice(before.parameters.length)
        .flatMap(({ name, optional }) => (optional ? [] : sure(`has a new required parameter ${name}`))),
      ...before.bounds.flatMap((old, at) =>
        this.#ofTypes(old, after.bounds[at], 'input', 'has a narrower type parameter'),
      ),
      ...this.#ofTypes(before.returns, after.returns, 'output', 'returns another type'),
    ]
  }

  /** A type that is not written is inferred, which takes a compiler. */
  #ofTypes(before: TypeShape | undefined, after: TypeShape | undefined, role: Role, change: string): TypeChange[] {
    if (!before || !after) return []
    const { baseline, candidate } = this.#paths
    const kept = this.#keeps({ path: baseline, shape: before }, { path: candidate, shape: after }, role, 0)
    return kept ? [] : [{ change, unsure: kept === undefined }]
  }

  #keeps(before: Placed, after: Placed, role: Role, depth: number): Kept {
    if (depth > DEEPEST) return true
    const [old, now] = [this.#optionsOf(before, 'baseline'), this.#optionsOf(after, 'candidate')]
    const kept = old.map((a) => now.map((b) => this.#keepsOption(a, b, role, depth + 1)))
    return all([
      ...(role === 'output' ? [] : kept.map(any)),
      ...(role === 'input' ? [] : now.map((_, at) => any(kept.map((row) => row[at])))),
    ])
  }

  #keepsOption(before: Placed, after: Placed, role: Role, depth: number): Kept {
    const [old, now] = [before.shape, after.shape]
    if (now.kind === 'atom' && now.text === 'any') return true
    if (role !== 'either' && (role === 'input' ? includes(now, old) : includes(old, now))) return true
    if (old.kind === 'array' && now.kind === 'array') {
      const [wide, narrow] = role === 'output' ? [old.wrapper, now.wrapper] : [now.wrapper, old.wrapper]
      const isWider = role !== 'either' && /^(?:ReadonlyArray Array|Iterable \w*Array)$/.test(`${wide} ${narrow}`)
      if (wide !== narrow && !isWider) return false
      return this.#keeps({ ...before, shape: old.item }, { ...after, shape: now.item }, role, depth)
    }
    if (old.kind === 'object' && now.kind === 'object')
      return this.#keepsFields({ baseline: before, candidate: after }, role, depth)
    if ('text' in old && 'text' in now && old.text === now.text) return true
    return [old, now].some(({ kind }) => kind === 'other' || kind === 'reference') ? undefined : false
  }

  #keepsFields(objects: Pair<Placed>, role: Role, depth: number): Kept {
    const [old = [], now = []] = sides.map((side) => this.#fieldsOf(objects[side], side))
    const isOpen = sides.some((side) => objects[side].shape.kind === 'object' && objects[side].shape.bases.length > 0)
    // A base that could not be read may hold the field.
    const absent = isOpen && [...old, ...now].some(({ name }) => name === '') ? undefined : false
    const kept = old.map((field) => {
      const heirs = now.filter(({ name }) => name === field.name)
      const answers = heirs.map((heir) => {
        const isLoosened = role === 'input' ? heir.optional : role === 'output' && field.optional
        return (heir.optional === field.optional || isLoosened) && this.#keeps(field, heir, role, depth)
      })
      return heirs.length > 0 ? any(answers) : absent
    })
    const isDemanding = now.some(({ name, optional }) => !optional && !old.some((field) => field.name === name))
    return all([...kept, role === 'output' || !isDemanding || absent])
  }

  /** With those of its bases. A base that is not in the tree stands as one field without a name. */
  #fieldsOf({ path, shape }: Placed, side: Side, depth = 0): (Placed & Pick<TypedName, 'name' | 'optional'>)[] {
    if (shape.kind !== 'object' || depth > DEEPEST) return [{ path, shape, name: '', optional: true }]
    const own = shape.fields.flatMap(({ type, ...field }) => (type ? [{ ...field, path, shape: type }] : []))
    const inherited = shape.bases
      .flatMap((base) => this.#optionsOf({ path, shape: base }, side))
      .flatMap((base) => this.#fieldsOf(base, side, depth + 1))
    return [...own, ...inherited.filter((field) => !own.some(({ name }) => name === field.name))]
  }

  /** The members of a union, with the tree's own type names replaced by what they stand for. */
  #optionsOf({ path, shape }: Placed, side: Side, depth = 0): Placed[] {
    if (shape.kind === 'union')
      return shape.options.flatMap((option) => this.#optionsOf({ path, shape: option }, side, depth))
    if (shape.kind === 'atom' && shape.text === 'boolean')
      return ['true', 'false'].map((text) => ({ path, shape: { kind: 'atom', text } }))
    if (shape.kind !== 'reference' || depth > DEEPEST) return [{ path, shape }]
    const { path: home, binding } = this.#modules[side].resolve(path, { kind: 'alias', name: shape.text })
    return binding.kind === 'type'
      ? this.#optionsOf({ path: home, shape: binding.shape }, side, depth + 1)
      : [{ path, shape }]
  }
}

/** Overloads hide the implementation's own signature. */
function callable(signatures: readonly TypedSignature[]): readonly TypedSignature[] {
  const overloads = signatures.filter(({ isOverload }) => isOverload)
  return overloads.length > 0 ? overloads : signatures
}

function orUndefined({ type, optional }: TypedName): TypeShape | undefined {
  return type && optional ? { kind: 'union', options: [type, { kind: 'atom', text: 'undefined' }] } : type
}

/** `unknown` includes every type, and `string` includes `"a"`. */
function includes(wide: TypeShape, narrow: TypeShape): boolean {
  if (wide.kind !== 'atom') return false
  if (wide.text === 'object') return narrow.kind === 'object' || narrow.kind === 'array'
  const literal = narrow.kind === 'atom' ? narrow.text : ''
  return /^(?:any|unknown|void)$|^string "|^number [-\d]/.test(
    /^(?:string|number)$/.test(wide.text) ? `${wide.text} ${literal}` : wide.text,
  )
}
