import { readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt, InputError } from '../files/index.js'

const MOST_LINKS = 40

export class PathEscape extends InputError {
  override readonly name: string = 'PathEscape'
}

/** Whether `path` is `root` or lies beneath it. Both are absolute and normalized; links are not followed. */
export function isInside(root: string, path: string): boolean {
  return path === root || path.startsWith(root.endsWith('/') ? root : `${root}/`)
}

/**
 * The real place that `path` names, which need not exist yet. Throws `PathEscape` if that is outside `root`,
 * whether by `..`, an absolute path or a link, even a dangling one.
 */
export function resolveInside(root: string, path: string): string {
  const realRoot = realpathSync.native(root)
  const real = path.includes('\0') ? undefined : followLinks(resolve(realRoot, path), 0)
  if (real !== undefined && isInside(realRoot, real)) return real
  throw new PathEscape(`${JSON.stringify(path)} leads outside the working folder. Name a path inside it.`)
}

function followLinks(path: string, followed: number): string | undefined {
  const real = attempt(() => realpathSync.native(path))
  if (real !== undefined) return real
  const parent = followed > MOST_LINKS ? undefined : followLinks(dirname(path), followed)
  if (parent === undefined) return undefined
  const place = join(parent, basename(path))
  const target = attempt(() => readlinkSync(place))
  return target === undefined ? place : followLinks(resolve(parent, target), followed + 1)
}
