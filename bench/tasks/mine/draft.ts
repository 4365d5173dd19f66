import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { stringify } from 'yaml'
import { codeOf, messageOf, StorageError, writeWhole } from '../../files/index.js'
import { isInside, removeTree, resolveInside } from '../../workspace/index.js'
import { HIDDEN_ENDING, type TaskFile } from '../format/format.js'

export type FileSet = Map<string, { bytes: Uint8Array; executable: boolean }>

export type DraftCheck = Exclude<TaskFile['oracle']['checks'][number], string>

/** A task and all its files, before they are written. Its id is a safe file name. */
export interface Draft extends Partial<Omit<TaskFile, 'fixture' | 'oracle'>> {
  id: string
  messy_request: string
  fixture: FileSet | { repo: string; commit: string }
  hidden: FileSet
  reference: Uint8Array | undefined
  oracle: Partial<Omit<TaskFile['oracle'], 'checks' | 'hidden_files' | 'reference'>>
}

export function taskPath(bench: string, id: string): string {
  return join(bench, 'tasks', `${id}.yaml`)
}

/** A task that is there may have been edited since, so it is never written again. */
export function isWritten(bench: string, id: string): boolean {
  return existsSync(taskPath(bench, id))
}

/** Writes a task into a benchmark folder. The task file comes last, so a kill leaves no half task. */
export function writeTask(bench: string, draft: Draft, checks: DraftCheck[]): string {
  const { id, fixture, hidden, reference, oracle, ...fields } = draft
  const places = { fixture: `fixtures/${id}`, hidden: `checks/${id}`, reference: `solutions/${id}/reference.patch` }
  const file = taskPath(bench, id)
  try {
    mkdirSync(dirname(file), { recursive: true })
    if (fixture instanceof Map) writeFolder(join(bench, places.fixture), fixture)
    writeFolder(
      join(bench, places.hidden),
      new Map([...hidden].map(([path, content]) => [path + HIDDEN_ENDING, content])),
    )
    if (reference) writeFile(join(bench, places.reference), reference)
    const task = {
      schema_version: 1,
      id,
      fixture: fixture instanceof Map ? id : { ...fixture, repo: repoAsSeenFrom(bench, fixture.repo) },
      ...fields,
      oracle: { ...oracle, hidden_files: places.hidden, reference: reference && places.reference, checks },
    }
    writeWhole(file, stringify(task, { lineWidth: 0, aliasDuplicateObjects: false }))
    return file
  } catch (cause) {
    if (codeOf(cause) === undefined) throw cause
    throw new StorageError(`${bench}: cannot write the task ${id}: ${messageOf(cause)}`, { cause })
  }
}

export function writeFolder(folder: string, files: FileSet): void {
  removeTree(folder)
  mkdirSync(folder, { recursive: true })
  for (const [path, { bytes, executable }] of files) writeFile(resolveInside(folder, path), bytes, executable)
}

function writeFile(path: string, content: string | Uint8Array, executable = false): void {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content, { mode: executable ? 0o755 : 0o644 })
}

/** Tasks that lie inside their repository name it by a relative path, and so work in any clone. */
function repoAsSeenFrom(bench: string, repo: string): string {
  const real = realpathSync(bench)
  return isInside(repo, real) ? relative(real, repo) || '.' : repo
}
