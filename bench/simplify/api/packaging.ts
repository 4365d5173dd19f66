// What a package offers through its manifest and its type stubs.
import { basename, dirname, join } from 'node:path'
import { namedEntriesOf, scriptPaths, type Entry } from '../../project/index.js'
import { filesOf, textOf, type Pair, type Snapshot, type SourceFile } from '../source/snapshot.js'
import type { ApiChange } from './compare.js'

type Break = Pick<ApiChange, 'path' | 'name' | 'kind' | 'change'>

export const STUB = /\.pyi$|\.d\.[cm]?ts$/
const UNANNOTATED_FUNCTION = /^[ \t]*(?:async )?def (?!_)\w+\((?:[^()]|\([^()]*\))*\):/m

/** The files that a stub may describe. */
export function modulesOfStub(path: string): string[] {
  return path.endsWith('.pyi') ? [path.slice(0, -1)] : scriptPaths(path).filter((each) => each !== path)
}

/** Stubs that were deleted from a module that stays, and that has not taken their types in. */
export function lostStubs({ baseline, candidate }: Pair<Snapshot>): Break[] {
  const now = new Map(candidate.files.map((file) => [file.path, file]))
  const isUntyped = (file: SourceFile | undefined): boolean =>
    file !== undefined &&
    (file.path.endsWith('.py') ? UNANNOTATED_FUNCTION.test(textOf(file)) : /\.[cm]?jsx?$/.test(file.path))
  const isNeeded = (path: string): boolean =>
    basename(path) === 'py.typed'
      ? now.has(join(dirname(path), '__init__.py'))
      : STUB.test(path) && modulesOfStub(path).some((module) => isUntyped(now.get(module)))
  return filesOf(baseline, 'support')
    .filter(({ path }) => !now.has(path) && isNeeded(path))
    .map(({ path }) => ({ path, name: 'the types', kind: 'removed', change: 'were deleted, but not their module' }))
}

/** Entry points that are gone from a package.json, or that now lead nowhere. */
export function brokenEntries(trees: Pair<Snapshot>): Break[] {
  const [before, after] = [pathsIn(trees.baseline), pathsIn(trees.candidate)]
  return manifestsIn(trees).flatMap(({ path, baseline, candidate }) => {
    const gone = baseline.filter(({ offers }) => !candidate.some((entry) => covers(entry.offers, offers)))
    const dangling = candidate.filter(({ offers, file, sources }) => {
      const earlier = baseline.filter((entry) => entry.offers === offers)
      // Build output is often not in the tree, and then its source stands for it.
      const wasFile = earlier.length > 0 && earlier.every((entry) => before.has(entry.file) && /\.\w+$/.test(file))
      const leads = wasFile ? after.has(file) : sources.some((source) => after.has(source))
      const wasUntraced = baseline.some(
        (entry) =>
          (entry.offers === offers || earlier.length === 0) && !entry.sources.some((source) => before.has(source)),
      )
      return !leads && !wasUntraced && !file.includes('*')
    })
    return [
      ...gone.map(({ offers }): Break => ({ path, name: offers, kind: 'removed', change: 'was removed' })),
      ...dangling.map(({ offers, file }): Break => ({
        path,
        name: offers,
        kind: 'removed',
        change: `points at ${file}, which is missing`,
      })),
    ]
  })
}

/** For the source of each entry point that now names another file, where that file's source could be. */
export function movedEntries(trees: Pair<Snapshot>): Map<string, string[]> {
  return new Map(
    manifestsIn(trees).flatMap(({ baseline, candidate }) =>
      baseline.flatMap((old) => {
        const heirs = candidate.filter(({ offers }) => offers === old.offers)
        const isStub = STUB.test(old.file)
        const places = heirs.filter(({ file }) => STUB.test(file) === isStub).flatMap(({ sources }) => sources)
        return heirs.some(({ file }) => file === old.file) ? [] : old.sources.map((source) => [source, places] as const)
      }),
    ),
  )
}

function manifestsIn({ baseline, candidate }: Pair<Snapshot>): (Pair<Entry[]> & { path: string })[] {
  const now = new Map(candidate.files.map((file) => [file.path, file]))
  return filesOf(baseline, 'support').flatMap((old) => {
    const { path } = old
    const heir = basename(path) === 'package.json' ? now.get(path) : undefined
    return heir
      ? [{ path, baseline: namedEntriesOf(path, textOf(old)), candidate: namedEntriesOf(path, textOf(heir)) }]
      : []
  })
}

/** `the entry ./*` covers `the entry ./a`. */
export function covers(pattern: string, name: string): boolean {
  const [start = '', end] = pattern.split('*')
  return end === undefined ? pattern === name : name.startsWith(start) && name.endsWith(end)
}

function pathsIn({ files }: Snapshot): Set<string> {
  return new Set(files.map(({ path }) => path))
}
