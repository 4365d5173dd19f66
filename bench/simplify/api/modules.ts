import { pathsFor, VALUE, type Binding, type ModuleSurface, type Parameter } from '../../project/index.js'

/** A binding, followed through imports to the module that defines it. */
export interface Resolved {
  path: string
  binding: Exclude<Binding, { kind: 'alias' }>
}

// Modules can import each other in a ring.
const MOST_HOPS = 20
const PYTHON = /\.pyi?$/

/** The modules of one tree, with imports between them resolved. */
export class Modules {
  readonly #surfaces: Map<string, ModuleSurface>
  readonly #offered = new Map<string, Map<string, [path: string, binding: Binding]>>()

  constructor(modules: readonly { path: string; surface: ModuleSurface }[]) {
    this.#surfaces = new Map(modules.map(({ path, surface }) => [path, surface]))
  }

  /** The first of these paths that is a module. */
  find(paths: readonly string[]): string | undefined {
    return paths.find((path) => this.#surfaces.has(path))
  }

  isListed(path: string): boolean {
    return this.#surfaces.get(path)?.listed ?? false
  }

  /** Its public names. A plain Python module does not offer what it merely imports. */
  exportsOf(path: string): string[] {
    const ownOnly = PYTHON.test(path) && (this.isListed(path) || !/__init__\.pyi?$/.test(path))
    return [...((ownOnly ? this.#surfaces.get(path)?.exports : this.#offeredBy(path))?.keys() ?? [])]
  }

  /** What an import of this name from this module would give. */
  lookUp(path: string, name: string, hops = 0): Resolved | undefined {
    const [home, binding] = this.#offeredBy(path).get(name) ?? []
    if (home !== undefined && binding) return this.resolve(home, binding, hops)
    if (PYTHON.test(path)) return this.#local(path, name, hops)
    // What CommonJS exports as a whole offers its members by name.
    const whole = name === 'default' || hops > MOST_HOPS ? undefined : this.lookUp(path, 'default', hops + 1)
    return whole && this.membersOf(whole).get(name)
  }

  resolve(path: string, binding: Binding, hops = 0): Resolved {
    if (binding.kind !== 'alias') return { path, binding }
    const unknown = { path, binding: { kind: 'value' } } as const
    if (hops > MOST_HOPS) return unknown
    if (binding.from === undefined) return this.#local(path, binding.name, hops + 1) ?? unknown
    const target = this.find(pathsFor(path, binding.from))
    if (target !== undefined && binding.name === '*') return { path: target, binding: { kind: 'namespace' } }
    return (target === undefined ? undefined : this.lookUp(target, binding.name, hops + 1)) ?? unknown
  }

  /** A class's own members, and those that it inherits from classes in this tree. */
  membersOf({ path, binding }: Resolved, seen = new Set<Binding>()): Map<string, Resolved> {
    if (binding.kind === 'namespace') {
      const members = this.exportsOf(path).map((name) => [name, this.lookUp(path, name)] as const)
      return new Map(members.flatMap(([name, member]) => (member ? [[name, member]] : [])))
    }
    if (binding.kind !== 'class' || seen.has(binding)) return new Map()
    seen.add(binding)
    const inherited = binding.bases.flatMap((name) => [
      ...this.membersOf(this.resolve(path, { kind: 'alias', name }), seen),
    ])
    const own = [...binding.members].map(([name, member]): [string, Resolved] => {
      const sibling = member.kind === 'alias' ? binding.members.get(member.name) : member
      return [name, this.resolve(path, sibling?.kind === 'alias' ? VALUE : (sibling ?? VALUE))]
    })
    const made: [string, Resolved][] = binding.fields
      ? [['__init__', { path, binding: { kind: 'function', parameters: this.#fieldsOf({ path, binding }) } }]]
      : []
    return new Map([...inherited.toReversed(), ...made, ...own])
  }

  /** A class's bases and theirs, the nearest first. */
  ancestorsOf({ path, binding }: Resolved, hops = 0): (Resolved & { name: string; isInTree: boolean })[] {
    if (binding.kind !== 'class' || hops > MOST_HOPS) return []
    return binding.bases.flatMap((written) => {
      const base = this.resolve(path, { kind: 'alias', name: written })
      const local = this.#surfaces.get(path)?.locals.get(written)
      const name = (local?.kind === 'alias' ? local.name : written).replace(/.*\./, '')
      const further = base.binding === binding ? [] : this.ancestorsOf(base, hops + 1)
      return [{ ...base, name, isInTree: base.binding.kind === 'class' }, ...further]
    })
  }

  /** A dataclass takes its bases' fields first, and those that are keyword-only last. */
  #fieldsOf(resolved: Resolved): Parameter[] {
    const all = [...this.ancestorsOf(resolved).toReversed(), resolved].flatMap(({ binding }) =>
      binding.kind === 'class' ? (binding.fields ?? []) : [],
    )
    const fields = [...new Map(all.map((field) => [field.name, field])).values()]
    return fields.toSorted((a, b) => Number(a.kind === 'keyword') - Number(b.kind === 'keyword'))
  }

  #local(path: string, name: string, hops: number): Resolved | undefined {
    const surface = this.#surfaces.get(path)
    const binding = surface?.locals.get(name)
    if (binding) return this.resolve(path, binding, hops)
    const [home, starred] = this.#starred(path).get(name) ?? []
    return home !== undefined && starred ? this.resolve(home, starred, hops) : undefined
  }

  #offeredBy(path: string): Map<string, [string, Binding]> {
    const known = this.#offered.get(path)
    if (known) return known
    const offered = new Map<string, [string, Binding]>()
    this.#offered.set(path, offered)
    for (const [name, binding] of this.#surfaces.get(path)?.exports ?? []) offered.set(name, [path, binding])
    if (this.isListed(path)) return offered
    for (const [name, origin] of this.#starred(path)) if (!offered.has(name)) offered.set(name, origin)
    return offered
  }

  #starred(path: string): Map<string, [string, Binding]> {
    const targets = this.#surfaces.get(path)?.stars.flatMap((from) => this.find(pathsFor(path, from)) ?? []) ?? []
    return new Map(targets.flatMap((target) => [...this.#offeredBy(target)].filter(([name]) => name !== 'default')))
  }
}
