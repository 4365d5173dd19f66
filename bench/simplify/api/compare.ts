import { z } from 'zod'
import { scriptPaths } from '../../project/index.js'
import { groupBy } from '../../text/index.js'
import type { Analyze } from '../metrics/analysis.js'
import { digestsOf, type Pair, type Snapshot } from '../source/snapshot.js'
import { differencesOf, removal, type Difference } from './differences.js'
import { publicModules } from './entry-points.js'
import { Modules, type Resolved } from './modules.js'
import { brokenEntries, lostStubs, movedEntries } from './packaging.js'
import { apiFilesOf, modulesReached } from './reach.js'

const changeSchema = z.object({
  path: z.string(),
  name: z.string(),
  kind: z.enum(['removed', 'signature']),
  /** Follows the name in a sentence. */
  change: z.string(),
  /** Only modules that users are not meant to import offer it. */
  internal: z.boolean(),
  /** A type is written otherwise, and only a compiler could tell whether that breaks a user. */
  unsure: z.boolean().optional(),
})
export type ApiChange = z.infer<typeof changeSchema>

export const apiSchema = z.object({
  changes: z.array(changeSchema),
  /** Changed modules that were not compared, for a syntax error on either side. */
  unread: z.array(z.string()),
})
export type Api = z.infer<typeof apiSchema>

/** What the baseline offered and the candidate does not. Additions break nobody, and are not listed. */
export async function compareApi(trees: Pair<Snapshot>, analyze: Analyze): Promise<Api> {
  const analyses = {
    baseline: await modulesReached(trees.baseline, analyze),
    candidate: await modulesReached(trees.candidate, analyze),
  }
  const modules = { baseline: new Modules(analyses.baseline), candidate: new Modules(analyses.candidate) }
  const isPublic = publicModules(trees.baseline.files, modules.baseline)
  const [before, after] = [digestsOf(trees.baseline.files), digestsOf(trees.candidate.files)]
  const unread = new Set(
    [...analyses.baseline, ...analyses.candidate]
      .filter(({ path, syntaxError }) => syntaxError !== undefined && path in before && before[path] !== after[path])
      .map(({ path }) => path),
  )
  const moved = movedEntries(trees)
  const found = apiFilesOf(trees.baseline)
    .flatMap(({ path }) => {
      const successor = modules.candidate.find([...(moved.get(path) ?? []), ...successorsOf(path)])
      return differencesIn(path, successor, modules).map((difference) => ({ ...difference, path }))
    })
    .filter(({ path, origin }) => !unread.has(path) && !unread.has(origin))
  // One definition can be offered by many modules. It is reported once, where it is public and, if possible, at home.
  const changes = [...groupBy(found, ({ origin, name, change }) => `${origin}\0${name}\0${change}`).values()].flatMap(
    (same) => {
      const visible = same.filter(({ path }) => isPublic(path))
      const best = visible.find(({ path, origin }) => path === origin) ?? visible[0] ?? same[0]
      return best ? [changeSchema.parse({ ...best, internal: visible.length === 0 })] : []
    },
  )
  const entries = new Map(brokenEntries(trees).map((entry) => [JSON.stringify(entry), { ...entry, internal: false }]))
  const stubs = lostStubs(trees).map((stub) => ({ ...stub, internal: !isPublic(stub.path) }))
  return { changes: [...entries.values(), ...stubs, ...changes], unread: [...unread] }
}

function differencesIn(path: string, successor: string | undefined, modules: Pair<Modules>): Difference[] {
  const { baseline, candidate } = modules
  // A deleted stub is one finding, not one for each name in it.
  if (successor === undefined && path.endsWith('.pyi')) return []
  const offered = new Set(successor === undefined ? [] : candidate.exportsOf(successor))
  return baseline.exportsOf(path).flatMap((name): Difference[] => {
    const before = baseline.lookUp(path, name)
    if (!before) return []
    const after = successor === undefined ? undefined : candidate.lookUp(successor, name)
    if (successor === undefined || !after) return lost(name, before, modules, offered)
    const unlisted = candidate.isListed(successor) && !offered.has(name)
    if (unlisted) return [{ name, kind: 'removed', change: 'is no longer in __all__', origin: before.path }]
    return differencesOf(name, before, after, modules)
  })
}

/** `module.exports = api` may have become `module.exports = {…}` with the same members. */
function lost(name: string, before: Resolved, { baseline }: Pair<Modules>, offered: Set<string>): Difference[] {
  const members =
    name === 'default' ? [...baseline.membersOf(before).keys()].filter((key) => key !== 'constructor') : []
  const names = members.some((member) => offered.has(member))
    ? members.filter((member) => !offered.has(member))
    : [name]
  return names.map((gone) => removal(gone, before))
}

/** A module may become a package, or change its language, and still be imported as before. */
function successorsOf(path: string): string[] {
  if (path.endsWith('.pyi')) return [path]
  if (!path.endsWith('.py')) return [...scriptPaths(path), ...scriptPaths(path.replace(/(?:\/index)?\.\w+$/, ''))]
  return [path, path.replace(/\.py$/, '/__init__.py'), path.replace(/\/__init__\.py$/, '.py')]
}
