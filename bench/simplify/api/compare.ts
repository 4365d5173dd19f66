import { z } from 'zod'
import { groupBy } from '../../text/index.js'
import type { Analyze } from '../metrics/analysis.js'
import { scriptPaths } from '../../project/index.js'
import { filesOf, type Pair, type Snapshot } from '../source/snapshot.js'
import { publicModules } from './entry-points.js'
import { Modules, type Resolved } from './modules.js'
import { parameterChanges } from './parameters.js'
import { modulesReached } from './reach.js'

const changeSchema = z.object({
  path: z.string(),
  name: z.string(),
  kind: z.enum(['removed', 'signature']),
  /** Follows the name in a sentence. */
  change: z.string(),
  /** Only modules that users are not meant to import offer it. */
  internal: z.boolean(),
})
export type ApiChange = z.infer<typeof changeSchema>

export const apiSchema = z.object({
  changes: z.array(changeSchema),
  /** Modules that were not compared, for a syntax error on either side. */
  unread: z.array(z.string()),
})
export type Api = z.infer<typeof apiSchema>

type Difference = Pick<ApiChange, 'name' | 'kind' | 'change'> & { origin: string }

/** What the baseline offered and the candidate does not. Additions break nobody, and are not listed. */
export async function compareApi(trees: Pair<Snapshot>, analyze: Analyze): Promise<Api> {
  const analyses = {
    baseline: await modulesReached(trees.baseline, analyze),
    candidate: await modulesReached(trees.candidate, analyze),
  }
  const modules = { baseline: new Modules(analyses.baseline), candidate: new Modules(analyses.candidate) }
  const isPublic = publicModules(trees.baseline.files, modules.baseline)
  const broken = [...analyses.baseline, ...analyses.candidate].filter(({ syntaxError }) => syntaxError !== undefined)
  const unread = new Set(broken.map(({ path }) => path))
  const found = filesOf(trees.baseline, 'product')
    .flatMap(({ path }) => differencesIn(path, modules).map((difference) => ({ ...difference, path })))
    .filter(({ path, origin }) => !unread.has(path) && !unread.has(origin))
  // One definition can be offered by many modules. It is reported once, where it is public and, if possible, at home.
  const changes = [...groupBy(found, ({ origin, name, change }) => `${origin}\0${name}\0${change}`).values()].flatMap(
    (same) => {
      const visible = same.filter(({ path }) => isPublic(path))
      const best = visible.find(({ path, origin }) => path === origin) ?? visible[0] ?? same[0]
      if (!best) return []
      return [
        { path: best.path, name: best.name, kind: best.kind, change: best.change, internal: visible.length === 0 },
      ]
    },
  )
  return { changes, unread: [...unread] }
}

function differencesIn(path: string, modules: Pair<Modules>): Difference[] {
  const { baseline, candidate } = modules
  const successor = candidate.find(successorsOf(path))
  const offered = new Set(successor === undefined ? [] : candidate.exportsOf(successor))
  return baseline.exportsOf(path).flatMap((name): Difference[] => {
    const before = baseline.lookUp(path, name)
    if (!before) return []
    const after = successor === undefined ? undefined : candidate.lookUp(successor, name)
    if (successor === undefined || !after) return lost(name, before, modules, offered)
    const unlisted = candidate.isListed(successor) && !offered.has(name)
    if (unlisted) return [{ name, kind: 'removed', change: 'is no longer in __all__', origin: before.path }]
    return [...signatureChanges(name, before, after), ...memberChanges(name, before, after, modules)]
  })
}

/** `module.exports = api` may have become `module.exports = {…}` with the same members. */
function lost(name: string, before: Resolved, { baseline }: Pair<Modules>, offered: Set<string>): Difference[] {
  const members = name === 'default' ? [...baseline.membersOf(before).keys()] : []
  const names = members.some((member) => offered.has(member))
    ? members.filter((member) => !offered.has(member))
    : [name]
  return names.map((gone) => removal(gone, before))
}

function removal(name: string, { path }: Resolved): Difference {
  return { name, kind: 'removed', change: 'was removed', origin: path }
}

/** A module may become a package, or change its language, and still be imported as before. */
function successorsOf(path: string): string[] {
  if (!path.endsWith('.py')) return [...scriptPaths(path), ...scriptPaths(path.replace(/(?:\/index)?\.\w+$/, ''))]
  return [path, path.replace(/\.py$/, '/__init__.py'), path.replace(/\/__init__\.py$/, '.py')]
}

function signatureChanges(name: string, before: Resolved, after: Resolved): Difference[] {
  if (before.binding.kind !== 'function' || after.binding.kind !== 'function') return []
  const changes = parameterChanges(before.binding.parameters, after.binding.parameters)
  return changes.map((change) => ({ name, kind: 'signature', change, origin: before.path }))
}

function memberChanges(name: string, before: Resolved, after: Resolved, modules: Pair<Modules>): Difference[] {
  // What is no longer a class may be built in a way that syntax does not show.
  if (after.binding.kind !== 'class') return []
  const members = modules.candidate.membersOf(after)
  return [...modules.baseline.membersOf(before)].flatMap(([member, old]) => {
    const now = members.get(member)
    if (now) return signatureChanges(`${name}.${member}`, old, now)
    // A dataclass or a base from elsewhere supplies these unseen.
    return /^__(?:init|new|repr|eq|ne|hash)__$/.test(member) ? [] : [removal(`${name}.${member}`, old)]
  })
}
