import { lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { MEBIBYTE } from '../files/index.js'

/** One version of a project. */
export interface ProjectTree {
  paths: readonly string[]
  /** Empty for a file that is absent, a link, or larger than `LARGEST_SCANNED_FILE`. */
  read: (path: string) => string
}

export const LARGEST_SCANNED_FILE = MEBIBYTE

export function treeInFolder(root: string, paths: readonly string[]): ProjectTree {
  const read = (path: string): string => {
    try {
      const stats = lstatSync(join(root, path))
      return stats.isFile() && stats.size <= LARGEST_SCANNED_FILE ? readFileSync(join(root, path), 'utf8') : ''
    } catch {
      return ''
    }
  }
  return { paths, read }
}

/** `a/b/c.js` gives `.`, `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  return ['.', ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))]
}
