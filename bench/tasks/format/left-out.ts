import { existsSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { tell } from '../../terminal/index.js'
import { listSome } from '../../text/index.js'
import { gitIgnoreOf, holdsKey, ignoreMatcher, patternMatcher, scanTree, trackedPaths } from '../../workspace/index.js'
import { benchmarkFiles, findIn, outputFiles, type Finder } from './answers.js'

/** Dependencies that lie among a project's files, and that copies get as files. */
const isVendored = patternMatcher(
  'vendor/ bower_components/ jspm_packages/ __pypackages__/ Pods/ /deps/ .yarn/ .pnp.* .dart_tool/'.split(' '),
)

export interface Selection {
  /** The task's `include`. */
  include: readonly string[]
  /** Patterns for what no copy holds anyway, and the paths of the task's own files. */
  ignored: readonly string[]
  omit: readonly string[]
}

/** The answers in a tree, from its root, and whatever the other finders pick. */
export function answersIn(root: string, include: readonly string[], ...others: Finder[]): string[] {
  const isIncluded = patternMatcher(include)
  return findIn(root, outputFiles, benchmarkFiles, ...others)
    .map((path) => relative(root, path))
    .filter((path) => path !== '' && !isIncluded(path, true))
}

/** What stays out of a commit's copies, from its root: answers and the run's keys. */
export function leftOutOfCommit(root: string, include: readonly string[]): string[] {
  return answersIn(root, include, (folder, names) => names.filter((name) => holdsKey(folder, name)))
}

/** What stays out of a folder's copies, from its root: what git would ignore there, the run's keys, and answers. */
export function leftOutOf(folder: string, { include, ignored, omit }: Selection): string[] {
  const [isGitIgnored, isTracked] = [gitIgnoreOf(folder), trackedPaths()]
  const [isIncluded, isCache] = [patternMatcher(include), ignoreMatcher(ignored)]
  const answers = new Set(answersIn(folder, include))
  const isAbsent = (path: string, isFolder: boolean): boolean =>
    basename(path) === '.git' || isCache(path, isFolder) || omit.includes(path)
  const holdsIncluded = (path: string): boolean =>
    include.length > 0 &&
    [...scanTree(join(folder, path), (inner, isFolder) => isAbsent(join(path, inner), isFolder))].some(
      ([inner, { kind }]) => isIncluded(join(path, inner), kind === 'folder'),
    )
  const staysOut = (path: string, isFolder: boolean): boolean => {
    if (answers.has(path)) return true
    if (isIncluded(path, isFolder)) return false
    if (holdsKey(folder, path)) return true
    if (!isGitIgnored(path, isFolder) || isVendored(path, isFolder) || isTracked(join(folder, path))) return false
    return !(isFolder && holdsIncluded(path))
  }
  const left: string[] = []
  scanTree(folder, (path, isFolder) => isAbsent(path, isFolder) || (staysOut(path, isFolder) && left.push(path) > 0))
  return left.toSorted()
}

const told = new Map<string, Set<string>>()

/** What this fixture's copies have lacked so far. */
export function leftOutSoFar(fixture: string): string[] {
  return [...(told.get(fixture) ?? [])]
}

/** Names each path once, however many tasks share the fixture. */
export function tellLeftOut(fixture: string, paths: readonly string[]): void {
  const known = told.get(fixture) ?? new Set()
  // A virtual environment comes back as a dependency.
  const news = paths.filter((path) => !known.has(path) && !existsSync(join(fixture, path, 'pyvenv.cfg')))
  if (news.length === 0) return
  told.set(fixture, new Set([...known, ...news]))
  tell(
    `Left out of the copies of ${basename(fixture)}: ${listSome(news, 20)}. To keep one, use the task key \`include\` (for mine, --include).`,
  )
}
