import { lstatSync, readFileSync, realpathSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { codeOf, InputError, kindOf, MEBIBYTE } from '../files/index.js'
import { memoize } from '../text/index.js'
import { PathEscape, resolveInside } from '../workspace/index.js'
import { applyReply, type ApplyOptions } from './apply.js'
import { fromBytes } from './bytes.js'
import type { EditTarget } from './loop.js'
import type { EditResult } from './outcome.js'
import { entersGit } from './paths.js'
import type { PathTarget, Tree } from './tree.js'
import { writeChanges } from './write.js'

const MAX_FILE_BYTES = 128 * MEBIBYTE

/** Applies a reply to the files under `root`: all of it, or none. */
export function applyToFolder(
  root: string,
  reply: string,
  options: ApplyOptions & { dryRun?: boolean | undefined } = {},
): EditResult {
  const result = applyReply(reply, folderTree(root), options)
  if (result.outcome !== 'refused' && !options.dryRun) writeChanges(root, result.changes)
  return result
}

/** A folder as the place where a `RepairLoop` reads and writes. */
export function folderTarget(root: string): EditTarget {
  return { read: () => folderTree(root), write: (changes) => writeChanges(root, changes) }
}

/** A folder as a `Tree`. Each path is read once, so one tree serves one reply. */
function folderTree(root: string): Tree {
  if (kindOf(root) !== 'folder') {
    throw new InputError(`${root}: there is no such folder. Name the folder that the reply's paths start from.`)
  }
  const realRoot = realpathSync.native(root)
  return memoize((path) => tryEntry(realRoot, path))
}

function tryEntry(root: string, path: string): PathTarget {
  try {
    return readEntry(root, path)
  } catch (error) {
    if (error instanceof PathEscape) return barred('leaves the root through a link')
    if (codeOf(error) === 'ENOTDIR') return barred('has a file where a folder should be')
    if (codeOf(error) === undefined) throw error
    return barred(`cannot be read (${codeOf(error)})`)
  }
}

function readEntry(root: string, named: string): PathTarget {
  const real = resolveInside(root, named)
  const path = relative(root, real)
  if (entersGit(path)) return barred('enters .git through a link')
  const isLink = lstatSync(join(resolveInside(root, dirname(named)), basename(named)), {
    throwIfNoEntry: false,
  })?.isSymbolicLink()
  let stats
  try {
    stats = lstatSync(real)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error
    return isLink ? barred('is a link to nothing') : { kind: 'absent', path }
  }
  if (stats.isDirectory()) return { kind: 'folder' }
  if (!stats.isFile()) return barred('is not a regular file')
  if (stats.size > MAX_FILE_BYTES) return barred(`is over the limit of ${MAX_FILE_BYTES / MEBIBYTE} MiB`)
  return { kind: 'file', path, text: fromBytes(readFileSync(real)), mode: stats.mode & 0o7777, isLink: isLink ?? false }
}

function barred(why: string): PathTarget {
  return { kind: 'barred', why }
}
