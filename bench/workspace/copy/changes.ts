import { compareText, groupBy } from '../../text/index.js'
import { digestOf, type TreeEntry, type TreeListing } from './tree.js'

export type Change =
  /** `modified` is any change of bytes, link target or kind; `mode` is the executable bit alone. */
  | { kind: 'added' | 'deleted' | 'modified' | 'mode'; path: string }
  /** The same bytes under a new name. A file that was moved and edited is one `deleted` and one `added`. */
  | { kind: 'renamed'; path: string; from: string }

export interface ScannedFolder {
  root: string
  tree: TreeListing
}

/** Every path that the changes touch, both ends of a rename included. */
export function changedPaths(changes: readonly Change[]): string[] {
  return changes
    .flatMap((change) => (change.kind === 'renamed' ? [change.from, change.path] : [change.path]))
    .toSorted(compareText)
}

/** The entry at `path`, unless it is a folder: as in git, folders count only through their content. */
export function leafAt({ tree }: ScannedFolder, path: string): TreeEntry | undefined {
  const entry = tree.get(path)
  return entry?.kind === 'folder' ? undefined : entry
}

/** Compares two trees by content. `isKnownSame` avoids reading a file that cannot have changed. */
export function compareTrees(
  before: ScannedFolder,
  after: ScannedFolder,
  isKnownSame: (path: string, entry: TreeEntry) => boolean,
): Change[] {
  const changes: Change[] = []
  const added: string[] = []
  for (const [path, entry] of after.tree) {
    if (entry.kind === 'folder') continue
    const old = leafAt(before, path)
    if (old?.kind === 'special') continue
    if (!old) added.push(path)
    else if (!isKnownSame(path, entry) && !sameContent(before, path, after, path))
      changes.push({ kind: 'modified', path })
    else if (old.executable !== entry.executable) changes.push({ kind: 'mode', path })
  }
  // What could not be read or copied in the first place does not count as deleted.
  const deleted = [...before.tree].flatMap(([path, { kind }]) =>
    (kind === 'file' || kind === 'link') && !leafAt(after, path) ? path : [],
  )
  return [...changes, ...pairRenames(before, deleted, after, added)].toSorted((a, b) => compareText(a.path, b.path))
}

function sameContent(before: ScannedFolder, oldPath: string, after: ScannedFolder, newPath: string): boolean {
  if (before.tree.get(oldPath)?.size !== after.tree.get(newPath)?.size) return false
  const digest = digestAt(after, newPath)
  return digest !== undefined && digest === digestAt(before, oldPath)
}

function digestAt({ root, tree }: ScannedFolder, path: string): string | undefined {
  const entry = tree.get(path)
  return entry && digestOf(`${root}/${path}`, entry)
}

function pairRenames(before: ScannedFolder, deleted: string[], after: ScannedFolder, added: string[]): Change[] {
  const sizes = new Set(deleted.map((path) => before.tree.get(path)?.size))
  const identity = (side: ScannedFolder, path: string): string | undefined => {
    const entry = side.tree.get(path)
    // Empty files are all alike, so they say nothing about where they came from.
    const digest = entry && entry.size > 0 && sizes.has(entry.size) ? digestAt(side, path) : undefined
    return digest && `${digest} ${entry?.executable}`
  }
  const gone = groupBy(deleted.toSorted(compareText), (path) => (added.length > 0 ? identity(before, path) : undefined))
  const arrivals = added.toSorted(compareText).map((path): Change => {
    const key = identity(after, path)
    const from = key === undefined ? undefined : gone.get(key)?.shift()
    return from === undefined ? { kind: 'added', path } : { kind: 'renamed', path, from }
  })
  return [...arrivals, ...[...gone.values()].flat().map((path): Change => ({ kind: 'deleted', path }))]
}
