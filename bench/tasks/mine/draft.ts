import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { stringify } from 'yaml'
import { codeOf, holding, isFreeOrOwn, messageOf, StorageError, writeWhole } from '../../files/index.js'
import { removeTree, resolveInside } from '../../workspace/index.js'
import { HIDDEN_ENDING, type TaskFile } from '../format/format.js'

export type FileSet = Map<string, { bytes: Uint8Array; executable: boolean }>

export type DraftCheck = Exclude<TaskFile['oracle']['checks'][number], string>

/** A task and all its files, before they are written. Its id is a safe file name. */
export interface Draft extends Partial<Omit<TaskFile, 'fixture' | 'oracle'>> {
  id: string
  messy_request: string
  fixture: FileSet | { repo: string; commit: string; patch?: Uint8Array }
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
  const checkFiles: FileSet = new Map([...hidden].map(([path, content]) => [path + HIDDEN_ENDING, content]))
  const patch = fixture instanceof Map ? undefined : fixture.patch
  const patches = Object.entries({ 'reference.patch': reference, 'fixture.patch': patch })
  const solution: FileSet = new Map(
    patches.flatMap(([name, bytes]) => (bytes ? [[name, { bytes, executable: false }]] : [])),
  )
  const solutionFolder = freeFolder(bench, `solutions/${id}`, solution)
  const places = {
    fixture: freeFolder(bench, `fixtures/${id}`, fixture instanceof Map ? fixture : new Map()),
    hidden: freeFolder(bench, `checks/${id}`, checkFiles),
    reference: `${solutionFolder}/reference.patch`,
    patch: patch && `${solutionFolder}/fixture.patch`,
  }
  const file = taskPath(bench, id)
  try {
    mkdirSync(dirname(file), { recursive: true })
    if (fixture instanceof Map) writeFolder(join(bench, places.fixture), fixture)
    writeFolder(join(bench, places.hidden), checkFiles)
    for (const [name, { bytes }] of solution) writeFile(join(bench, solutionFolder, name), bytes)
    const task = {
      schema_version: 1,
      id,
      fixture:
        fixture instanceof Map
          ? basename(places.fixture)
          : { ...fixture, repo: repoAsSeenFrom(bench, fixture.repo), patch: places.patch },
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

/** `checks/a`, or `checks/a-2` when that holds something else than these files, which may be the user's. */
function freeFolder(bench: string, wanted: string, files: FileSet): string {
  const holdsOnlyThese = (folder: string, inside = ''): boolean => {
    const path = join(folder, inside)
    if (!existsSync(path)) return true
    if (lstatSync(path).isDirectory())
      return readdirSync(path).every((name) => holdsOnlyThese(folder, join(inside, name)))
    const file = files.get(inside)
    return file !== undefined && isFreeOrOwn(path, holding(file.bytes))
  }
  for (let number = 1; ; number++) {
    const place = number === 1 ? wanted : `${wanted}-${number}`
    if (holdsOnlyThese(join(bench, place))) return place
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

/** A relative path, so that tasks work wherever they and their repository are moved together. */
function repoAsSeenFrom(bench: string, repo: string): string {
  return relative(realpathSync(bench), repo) || '.'
}
