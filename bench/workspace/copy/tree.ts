import { createHash } from 'node:crypto'
import { closeSync, constants, lstatSync, openSync, readdirSync, readlinkSync, readSync, type Stats } from 'node:fs'
import { attempt } from '../../files/index.js'

export interface TreeEntry {
  /** `special` is a FIFO, a socket, a device, or something that cannot be read. It is never opened. */
  kind: 'file' | 'link' | 'folder' | 'special'
  size: number
  executable: boolean
  inode: number
  /** The inode's change time, which unlike the modification time cannot be set. */
  changedAt: number
}

/** Entries by their path from the root, each folder before its content. */
export type TreeListing = ReadonlyMap<string, TreeEntry>

const UNREADABLE: TreeEntry = { kind: 'special', size: 0, executable: false, inode: 0, changedAt: Infinity }
const block = Buffer.allocUnsafe(256 * 1024)

/** Lists a tree without following links. What `skip` accepts is neither listed nor entered. */
export function scanTree(root: string, skip: (path: string, isFolder: boolean) => boolean = () => false): TreeListing {
  const tree = new Map<string, TreeEntry>()
  const pending = ['']
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const names = attempt(() => readdirSync(`${root}/${folder}`))
    if (names === undefined && folder !== '') tree.set(folder, UNREADABLE)
    for (const name of names ?? []) {
      const path = folder === '' ? name : `${folder}/${name}`
      const entry = entryOf(attempt(() => lstatSync(`${root}/${path}`)))
      if (skip(path, entry.kind === 'folder')) continue
      tree.set(path, entry)
      if (entry.kind === 'folder') pending.push(path)
    }
  }
  return tree
}

/** The paths of all but its folders. */
export function leavesOf(tree: TreeListing): string[] {
  return [...tree].flatMap(([path, { kind }]) => (kind === 'folder' ? [] : path))
}

function entryOf(stats: Stats | undefined): TreeEntry {
  if (!stats) return UNREADABLE
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'special'
  const executable = kind === 'file' && (stats.mode & 0o100) !== 0
  return { kind, size: stats.size, executable, inode: stats.ino, changedAt: stats.ctimeMs }
}

/** Whether this is the same inode, with no write to it in between. */
export function isUntouched(before: TreeEntry | undefined, after: TreeEntry): boolean {
  return (
    before !== undefined &&
    before.inode === after.inode &&
    before.changedAt === after.changedAt &&
    before.size === after.size
  )
}

/** A hash of a file's bytes or a link's target, in bounded memory. Undefined for what cannot be read. */
export function digestOf(path: string, { kind }: TreeEntry): string | undefined {
  if (kind === 'link') return attempt(() => `link ${readlinkSync(path)}`)
  if (kind !== 'file') return undefined
  return attempt(() => {
    const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    try {
      const hash = createHash('sha256')
      for (let read = readSync(file, block); read > 0; read = readSync(file, block))
        hash.update(block.subarray(0, read))
      return hash.digest('hex')
    } finally {
      closeSync(file)
    }
  })
}
