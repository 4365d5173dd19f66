// How one name that both versions offer can break its users. For Python, these are griffe's kinds of breakage.
import type { Pair } from '../source/snapshot.js'
import type { ApiChange } from './compare.js'
import type { Modules, Resolved } from './modules.js'
import { differentLiterals, parameterChanges } from './parameters.js'
import { TypeComparison } from './typescript.js'

export type Difference = Pick<ApiChange, 'name' | 'kind' | 'change' | 'unsure'> & { origin: string }

const DEEPEST = 3
/** A dataclass or the language supplies these unseen. */
const SUPPLIED = /^(?:__(?:init|new|post_init|repr|eq|ne|hash)__|constructor)$/
/** Bases that give a class no method that it could have dropped, and that nobody tests for. */
const EMPTY_BASE = /^(?:object|Generic|Protocol|ABC)$/
const NO_METHODS = /^(?:\w*(?:Enum|Error|Exception)|NamedTuple|TypedDict)$/

export function removal(name: string, { path }: Resolved): Difference {
  return { name, kind: 'removed', change: 'was removed', origin: path }
}

export function differencesOf(name: string, before: Resolved, after: Resolved, modules: Pair<Modules>): Difference[] {
  const own = ownChanges(name, before, after, modules).map((change): Difference => ({
    name,
    kind: 'signature',
    origin: before.path,
    ...change,
  }))
  return name.split('.').length > DEEPEST ? own : [...own, ...memberChanges(name, before, after, modules)]
}

function ownChanges(
  name: string,
  before: Resolved,
  after: Resolved,
  modules: Pair<Modules>,
): Pick<ApiChange, 'change' | 'unsure'>[] {
  const [old, now] = [before.binding, after.binding]
  if (old.kind === 'value' && now.kind === 'value')
    return differentLiterals(old.literal, now.literal) ? [{ change: `is now ${now.literal}, not ${old.literal}` }] : []
  if (/\.pyi?$/.test(before.path)) return pythonChanges(name, before, after, modules).map((change) => ({ change }))
  if (![before, after].every(({ path }) => /\.[cm]?tsx?$/.test(path))) return []
  const types = new TypeComparison(modules, { baseline: before.path, candidate: after.path })
  if (old.kind === 'typed-function' && now.kind === 'typed-function')
    return types.ofSignatures(old.signatures, now.signatures)
  return old.kind === 'type' && now.kind === 'type' ? types.ofDeclarations(old.shape, now.shape) : []
}

function pythonChanges(
  name: string,
  before: Resolved,
  after: Resolved,
  { baseline, candidate }: Pair<Modules>,
): string[] {
  const [old, now] = [before.binding, after.binding]
  if (old.kind === 'function' && now.kind === 'function') return parameterChanges(old.parameters, now.parameters)
  if (old.kind === 'class' && now.kind === 'class') {
    const kept = candidate.ancestorsOf(after).map((base) => base.name)
    return baseline
      .ancestorsOf(before)
      .filter(
        (base) =>
          !kept.some((heir) => heir === base.name || (!base.isInTree && extendsByName(heir, base.name))) &&
          !base.name.startsWith('_') &&
          !EMPTY_BASE.test(base.name),
      )
      .map((base) => `no longer inherits from ${base.name}`)
  }
  // Any other value may be callable, as `partial(f, 1)` is.
  const [was, is] = [old, now].map((binding) =>
    binding.kind !== 'value'
      ? binding.kind
      : binding.isData || binding.literal !== undefined
        ? 'plain attribute'
        : undefined,
  )
  const isCallableStill = was === 'function' && is === 'class' && !name.includes('.')
  return was && is && was !== is && !isCallableStill ? [`was a ${was}, and is now a ${is}`] : []
}

/** The bases of a class from elsewhere are unseen, but `ValueError` is an `Exception`, and `IntEnum` an `Enum`. */
function extendsByName(heir: string, base: string): boolean {
  return (
    heir.toLowerCase().endsWith(base.toLowerCase()) ||
    (/^(?:Base)?Exception$/.test(base) && /(?:Error|Exception)$/.test(heir))
  )
}

function memberChanges(name: string, before: Resolved, after: Resolved, modules: Pair<Modules>): Difference[] {
  // What is no longer a class may be built in a way that syntax does not show.
  if (after.binding.kind !== 'class' && after.binding.kind !== 'namespace') return []
  const members = modules.candidate.membersOf(after)
  const mayInherit = modules.candidate
    .ancestorsOf(after)
    .some((base) => !base.isInTree && !EMPTY_BASE.test(base.name) && !NO_METHODS.test(base.name))
  return [...modules.baseline.membersOf(before)].flatMap(([member, old]) => {
    const now = members.get(member)
    if (now) return differencesOf(`${name}.${member}`, old, now, modules)
    const isExcused = old.binding.kind === 'value' ? old.binding.isIncidental : mayInherit && overrides(member)
    return isExcused || SUPPLIED.test(member) ? [] : [removal(`${name}.${member}`, old)]
  })
}

/** The methods that the standard library's collections and their mixins supply. */
function overrides(member: string): boolean {
  return /^(?:__\w+__|get|keys|values|items|pop|popitem|clear|update|setdefault|copy|index|count|append|extend|remove|reverse|add|discard|has|set|delete|toString)$/.test(
    member,
  )
}
