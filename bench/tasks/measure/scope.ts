import picomatch from 'picomatch'
import type { IntentTask } from '../format/format.js'
import { isManifest, isRunnerConfig, isTestFile } from '../../project/index.js'

export type Scope = Pick<IntentTask['oracle'], 'must_change' | 'must_not_change' | 'allow_any_change'>

export interface SortedChanges {
  changed: string[]
  unintended: string[]
  /** Tests and their helpers: exempt, unless `must_not_change` covers them. */
  tests: string[]
}

export function sortChanges(paths: readonly string[], scope: Scope): SortedChanges {
  const isForbidden = matcher(scope.must_not_change)
  const isWanted = matcher(scope.must_change)
  const isAllowed = (path: string): boolean => scope.allow_any_change || isWanted(path) || isTestFile(path)
  return {
    changed: [...paths],
    unintended: paths.filter((path) => isForbidden(path) || !isAllowed(path)),
    tests: paths.filter(isTestFile),
  }
}

/**
 * The changed files that could sway the checks without solving the task. `must_change` spares one only by naming it,
 * or with a pattern that is itself about such files: `src/**` is no licence to rewrite `src/sum.test.js`.
 */
export function pathsToRestore(paths: readonly string[], scope: Scope, isNew: (path: string) => boolean): string[] {
  const swaysChecks = (path: string): boolean => isTestFile(path) || isRunnerConfig(path) || isManifest(path)
  const isNamed = matcher(scope.must_change.filter((pattern) => standsFor(pattern).some(swaysChecks)))
  // A test that the agent was asked to write may rest on a new helper.
  const writesTests = paths.some((path) => isTestFile(path) && isNamed(path))
  const isSpared = (path: string): boolean => isNamed(path) || (writesTests && isNew(path) && isTestFile(path))
  return paths.filter((path) => swaysChecks(path) && !isSpared(path))
}

/** Sample paths that a pattern stands for. */
function standsFor(pattern: string): string[] {
  const path = tidy(pattern)
  return [path, `${path}/`, path.replace(/\.(?:\*|\{[^{}]*\})$/, '.js').replaceAll('*', 'x')]
}

/** A pattern is a path, a folder or a glob. Taking it literally too keeps `app/[id]/page.js` a plain name. */
function matcher(patterns: readonly string[]): (path: string) => boolean {
  const excluded = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1))
  const isExcluded = excluded.length > 0 ? matcher(excluded) : () => false
  const included = patterns.filter((pattern) => !pattern.startsWith('!'))
  const tidied = included.map(tidy)
  const globs = included.map((pattern) => (pattern.endsWith('/') ? `${tidy(pattern)}/**` : tidy(pattern)))
  const matchesGlob = picomatch(globs, { dot: true })
  const matchesLiterally = (path: string): boolean =>
    tidied.some((pattern) => path === pattern || path.startsWith(`${pattern}/`))
  return (path) => (matchesLiterally(path) || matchesGlob(path)) && !isExcluded(path)
}

function tidy(pattern: string): string {
  const path = pattern
    .trim()
    .split('/')
    .filter((segment) => segment !== '' && segment !== '.')
    .join('/')
  return path === '' ? '**' : path
}
