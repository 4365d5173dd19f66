import { randomBytes } from 'node:crypto'
import {
  chmodSync,
  chownSync,
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt, messageOf, StorageError } from '../files/index.js'
import { toBytes } from './bytes.js'
import type { FileChange } from './outcome.js'

type Undo = () => void

/**
 * Writes all of the changes or none. New content is first written beside its file; only when all of it is on disk is it
 * renamed into place, and the old files are kept until the last rename has worked.
 */
export function writeChanges(root: string, changes: readonly FileChange[]): void {
  const undos: Undo[] = []
  try {
    const staged = changes.map((change) => stage(root, change, undos))
    const backups = changes.map((change, index) => commit(join(root, change.path), change, staged[index], undos))
    for (const backup of backups) if (backup !== undefined) attempt(() => rmSync(backup))
  } catch (cause) {
    const stuck = undos.toReversed().filter((undo) => !attempt(() => (undo(), true)))
    const state =
      stuck.length === 0
        ? 'No file was changed.'
        : 'Some files could not be put back; their old content is beside them as .intentbench-*.'
    throw new StorageError(`Cannot write the edit: ${messageOf(cause)}. ${state}`, { cause })
  }
}

function spareName(file: string): string {
  return join(dirname(file), `.intentbench-${randomBytes(6).toString('hex')}`)
}

function stage(root: string, { path, before, after, mode, movedFrom }: FileChange, undos: Undo[]): string | undefined {
  if (after === null) return undefined
  const file = join(root, path)
  makeFolder(dirname(file), undos)
  const staged = spareName(file)
  undos.push(() => rmSync(staged, { force: true }))
  writeFileSync(staged, toBytes(after), { flag: 'wx', mode: mode ?? 0o666 })
  if (before === null && movedFrom === undefined) return staged
  const original = statSync(join(root, movedFrom ?? path))
  // Only root may give a file away; anyone else owns what they rewrite.
  attempt(() => chownSync(staged, original.uid, original.gid))
  chmodSync(staged, original.mode & 0o7777)
  return staged
}

function makeFolder(folder: string, undos: Undo[]): void {
  if (existsSync(folder)) return
  makeFolder(dirname(folder), undos)
  mkdirSync(folder)
  undos.push(() => rmdirSync(folder))
}

/** Returns where the old file now lies. */
function commit(
  file: string,
  { path, before }: FileChange,
  staged: string | undefined,
  undos: Undo[],
): string | undefined {
  const unchanged = before === null ? !existsSync(file) : readFileSync(file).equals(toBytes(before))
  if (!unchanged) throw new Error(`${path} changed while the edit was being applied`)
  const backup = before === null ? undefined : keepCopy(file)
  undos.push(() => (backup === undefined ? rmSync(file, { force: true }) : restore(backup, file)))
  if (staged === undefined) rmSync(file)
  else renameSync(staged, file)
  return backup
}

function keepCopy(file: string): string {
  const backup = spareName(file)
  if (!attempt(() => (linkSync(file, backup), true))) copyFileSync(file, backup)
  return backup
}

function restore(backup: string, file: string): void {
  renameSync(backup, file)
  // Renaming one link of a file onto another leaves both.
  rmSync(backup, { force: true })
}
