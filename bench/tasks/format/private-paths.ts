import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import picomatch from 'picomatch'
import { kindOf, MEBIBYTE } from '../../files/index.js'
import { memoize } from '../../text/index.js'
import { gitIgnoreOf, holdsKey, isInside, trackedPaths } from '../../workspace/index.js'
import { findIn, outputFiles, type Finder } from './answers.js'
import type { IntentTask } from './format.js'
import { benchPath } from './load.js'
import { benchPathsIn } from './placeholders.js'

export function isScript(solution: string): boolean {
  return solution.endsWith('.sh')
}

/** A fixture's patch counts too: read backwards, it is the answer. So do the files beside a script. */
export function solutionsOf({ bench, oracle, origin }: IntentTask): string[] {
  return [oracle.reference, oracle.misreading, 'repo' in origin ? origin.patch : undefined].flatMap((path) =>
    path === undefined ? [] : solutionAt(benchPath(bench, path), bench),
  )
}

/** A script that lies in {BENCH} itself has no folder of its own. */
export function solutionAt(path: string, bench: string): string {
  return isScript(path) && !isInside(dirname(path), bench) ? dirname(path) : path
}

/** The files and folders that the task's commands name, those that they refer to in turn, and its hidden files. */
export function helpersOf({ bench, oracle, install = '' }: IntentTask): string[] {
  const lines = [install, ...[...oracle.setup, ...oracle.checks].map(({ run }) => run)]
  const folders = [oracle.hidden_files, oracle.verifier?.tests].filter((folder) => folder !== undefined)
  return filesBehind(
    lines,
    bench,
    folders.map((folder) => benchPath(bench, folder)),
  )
}

/** The same for its services. These are no secret, since an agent can have a database read a file. */
export function serviceFilesOf({ bench, services }: IntentTask): string[] {
  return filesBehind(services?.flatMap(({ run, ready = '' }) => [run, ready]) ?? [], bench)
}

function filesBehind(lines: readonly string[], bench: string, more: readonly string[] = []): string[] {
  const found = new Set([...lines.flatMap(benchPathsIn).flatMap((path) => expand(resolve(bench, path))), ...more])
  // A set's iterator also visits what is added on the way.
  for (const path of found)
    for (const mentioned of filesMentionedIn(path)) if (isInside(bench, mentioned)) found.add(mentioned)
  return [...found]
}

/** What would give a task away. Each helper stands for its top folder in {BENCH}, where other tasks keep theirs. */
export function privatePathsOf(task: IntentTask): string[] {
  const { bench, origin } = task
  const widened = [...solutionsOf(task), ...helpersOf(task)].map((path) => {
    const top = isInside(bench, path) ? join(bench, relative(bench, path).split('/', 1).join('')) : path
    return 'folder' in origin && isInside(top, origin.folder) ? path : top
  })
  return [...new Set([dirname(task.file), ...widened])]
}

const SETTINGS_FILE = /^\.(?:env|npmrc|yarnrc|pypirc|netrc|dev\.vars)/

/** What a command must not read in a folder that it may see: earlier runs, installations, and settings such as `.env`. */
export const leftoversIn: (root: string) => string[] = memoize((root) => {
  const [isIgnored, isTracked] = [gitIgnoreOf(root), trackedPaths()]
  const isPrivate = (path: string): boolean =>
    lstatSync(join(root, path)).isFile() &&
    (holdsKey(root, path) || (isIgnored(path, false) && !isTracked(join(root, path))))
  const privateSettings: Finder = (folder, names) =>
    names.filter((name) => SETTINGS_FILE.test(name) && isPrivate(relative(root, join(folder, name))))
  return [
    ...findIn(root, outputFiles, privateSettings),
    ...['dependencies', 'proofs'].map((name) => join(root, '.intentbench', name)),
  ]
})

function expand(path: string): string[] {
  if (kindOf(path) !== undefined) return [path]
  const folder = dirname(path)
  const matches = picomatch(relative(folder, path))
  return kindOf(folder) === 'folder'
    ? readdirSync(folder).flatMap((name) => (matches(name) ? join(folder, name) : []))
    : []
}

const QUOTED_PATH = /["'`]([\w./-]{1,200})["'`]/g
const PYTHON_IMPORT = /^[ \t]{0,40}(?:from|import) \.?(\w+)/gm

function filesMentionedIn(path: string): string[] {
  if (!/\.(?:[cm]?[jt]s|py|sh)$/.test(path) || kindOf(path) !== 'file' || statSync(path).size > MEBIBYTE) return []
  const text = readFileSync(path, 'utf8')
  const quoted = [...text.matchAll(QUOTED_PATH)].flatMap(([, name]) => [`${name}`, `${name}.js`])
  const imported = path.endsWith('.py') ? [...text.matchAll(PYTHON_IMPORT)].map(([, name]) => `${name}.py`) : []
  return [...new Set([...quoted, ...imported])]
    .map((name) => resolve(dirname(path), name))
    .filter((file) => kindOf(file) === 'file')
}
