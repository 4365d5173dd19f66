import { constants, copyFileSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs'
import { messageOf, StorageError } from '../../files/index.js'
import { runProcess } from '../process/process.js'
import type { TreeEntry, TreeListing } from './tree.js'

const COPY_TIMEOUT_MS = 3_600_000

/** Copies the listed entries, in process. Links stay links, and special files are left behind. */
export function copyEntries(from: string, to: string, tree: TreeListing): void {
  try {
    mkdirSync(to, { recursive: true })
    for (const [path, entry] of tree) copyEntry(`${from}/${path}`, `${to}/${path}`, entry)
  } catch (cause) {
    throw new StorageError(`Cannot copy ${from}: ${messageOf(cause)}`, { cause })
  }
}

export function copyEntry(from: string, to: string, { kind }: TreeEntry): void {
  if (kind === 'folder') mkdirSync(to)
  else if (kind === 'link') symlinkSync(readlinkSync(from), to)
  else if (kind === 'file') copyFileSync(from, to, constants.COPYFILE_EXCL)
}

/** Copies a large folder with `cp`, which leaves the event loop free for other trials. `to` must not exist. */
export async function copyFolder(from: string, to: string): Promise<void> {
  const { exitCode, stderr } = await runProcess(['cp', '-RPp', from, to], { cwd: '/', timeoutMs: COPY_TIMEOUT_MS })
  if (exitCode !== 0) throw new StorageError(`Cannot copy ${from}: ${stderr.slice(0, 500).trim()}`)
}
