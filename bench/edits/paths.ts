import { isUnicode } from './bytes.js'
import { Refusal, type Rung } from './outcome.js'
import type { PathName } from './parse/section.js'
import type { PathTarget, Tree } from './tree.js'

const LONGEST_PATH = 1024

export type FileEntry = Extract<PathTarget, { kind: 'file' }>

/** Also the spellings that macOS and Windows file systems take for `.git`. */
export function entersGit(path: string): boolean {
  const visible = path.replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, '')
  return visible.split(/[/\\]/).some((part) => /^(?:\.git|git~1)[. ]*(?::|$)/i.test(part))
}

function whyUnsafe(path: string): string | undefined {
  if (path.length > LONGEST_PATH || path.includes('\0') || !isUnicode(path)) return 'is no valid file name'
  if (/^(?:[/\\]|~\/|[A-Za-z]:[/\\])/.test(path)) return 'is not relative to the root'
  if (path.split(/[/\\]/).includes('..')) return 'has ".." in it, and so may leave the root'
  return entersGit(path) ? 'enters .git' : undefined
}

export function isPlainPath(path: string): boolean {
  return whyUnsafe(path) === undefined && path !== '' && tidy(path) === path
}

function tidy(path: string): string {
  return path
    .split('/')
    .filter((part) => part !== '' && part !== '.')
    .join('/')
}

function lookUp(tree: Tree, path: string): PathTarget {
  const why = whyUnsafe(path)
  if (why !== undefined) return { kind: 'barred', why }
  return tidy(path) === '' || path.endsWith('/') ? { kind: 'folder' } : tree(tidy(path))
}

/** A diff's `a/` or `b/` is a prefix only when there is no such folder. */
function hasDiffPrefix(tree: Tree, path: string): boolean {
  return /^[ab]\/[^/]/.test(path) && tree(path.charAt(0)).kind === 'absent'
}

function spellings(tree: Tree, path: string): string[] {
  const prefixed = hasDiffPrefix(tree, path)
  return [path, ...(prefixed ? [path.slice(2)] : []), ...(path.includes('\\') ? [path.replaceAll('\\', '/')] : [])]
}

/** The existing file that a name means. A look-alike is never taken for it. */
export function findFile(tree: Tree, name: PathName, repairs: Rung[]): FileEntry | undefined {
  for (const path of name.readings.flatMap((reading) => spellings(tree, reading))) {
    const entry = lookUp(tree, path)
    if (entry.kind !== 'file') continue
    if (tidy(path) !== name.literal) repairs.push('path')
    return entry
  }
  return undefined
}

export function requireFile(tree: Tree, name: PathName, repairs: Rung[]): FileEntry {
  const file = findFile(tree, name, repairs)
  if (file) return file
  const path = name.fresh ?? name.readings.at(-1)
  if (path === undefined) throw noPath()
  const entry = lookUp(tree, path)
  if (entry.kind === 'barred') throw barred(path, entry.why)
  const cure = 'Give the path of an existing file, as it was shown to you and on a line of its own.'
  throw new Refusal(
    name.fresh === undefined && name.literal !== undefined ? 'no-path' : 'file-missing',
    `There is no file ${shown(path)}. ${cure}`,
  )
}

/** Where a new file is to go. A file may be there already. */
export function findPlace(tree: Tree, name: PathName, repairs: Rung[]): Extract<PathTarget, { path: string }> {
  const path = name.fresh
  if (path === undefined) throw noPath()
  const entry = lookUp(tree, path)
  if (entry.kind === 'barred') throw barred(path, entry.why)
  if (entry.kind === 'folder') throw new Refusal('file-exists', `${shown(path)} is a folder. Give the path of a file.`)
  // More likely a Windows path than a name with a backslash.
  if (path.includes('\\') && entry.kind === 'absent') throw barred(path, 'has a backslash in it')
  if (hasDiffPrefix(tree, path) && lookUp(tree, path.split('/', 2)[1] ?? '').kind === 'folder') {
    throw new Refusal(
      'no-path',
      `${shown(path)} may mean ${shown(path.slice(2))}. Drop the prefix, or put "./" before it to make that folder.`,
    )
  }
  if (tidy(path) !== name.literal) repairs.push('path')
  return entry
}

export function shown(path: string): string {
  return JSON.stringify(path.slice(0, 200))
}

function barred(path: string, why: string): Refusal {
  return new Refusal(
    'unsafe-path',
    `The path ${shown(path)} ${why}. Name a file inside the project, from its root, with "/" between folders.`,
  )
}

function noPath(): Refusal {
  return new Refusal(
    'no-path',
    'An edit names no file. Put the path, in backticks if it holds spaces, alone on the line above the edit.',
  )
}
