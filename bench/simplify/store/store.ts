import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf, InputError, messageOf, StorageError } from '../../input/errors.js'
import { entryFor, INDEX, indexText, MANIFEST, type Entry, type Manifest } from './index-file.js'

/** Takes a run's raw output. */
export interface Store {
  /** Where it writes, for a capture to pass over. */
  paths: string[]
  write: (path: string, content: string | Uint8Array) => void
  writeJson: (path: string, value: unknown) => void
}

export const DISCARD: Store = { paths: [], write: () => {}, writeJson: () => {} }

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

/** Refuses a folder that holds anything. */
export function requireUnused(folder: string): void {
  try {
    if (readdirSync(folder).length > 0) throw used(folder)
  } catch (error) {
    if (error instanceof InputError) throw error
    // Any other trouble shows, as a storage failure, when the folder is made.
  }
}

/** A new folder of artifacts. It verifies only once `finalize` has put the index in place, as its last act. */
export class ArtifactFolder implements Store {
  readonly paths: string[]
  readonly #folder: string
  readonly #kind: Manifest['kind']
  readonly #entries = new Map<string, Entry>()

  constructor(folder: string, kind: Manifest['kind']) {
    requireUnused(folder)
    this.#kind = kind
    try {
      mkdirSync(folder, { recursive: true })
    } catch (cause) {
      throw cannotStore(folder, cause)
    }
    this.#folder = realpathSync(folder)
    this.paths = [this.#folder]
    try {
      // Of two runs that found the folder empty, only one can create this file.
      writeFileSync(join(folder, MANIFEST), jsonText(this.#manifest('running')), { flag: 'wx' })
    } catch (cause) {
      throw codeOf(cause) === 'EEXIST' ? used(folder) : cannotStore(folder, cause)
    }
  }

  write(path: string, content: string | Uint8Array): void {
    writeDurably(join(this.#folder, path), content, this.#folder)
    this.#entries.set(path, entryFor(path, Buffer.from(content)))
  }

  writeJson(path: string, value: unknown): void {
    this.write(path, jsonText(value))
  }

  finalize(report: unknown, summary: string): void {
    this.writeJson('report.json', report)
    this.write('summary.md', summary)
    this.writeJson(MANIFEST, this.#manifest('finalized'))
    writeDurably(join(this.#folder, INDEX), indexText([...this.#entries.values()]), this.#folder)
  }

  #manifest(state: Manifest['state']): Manifest {
    return { schema_version: 1, kind: this.#kind, state }
  }
}

/** The file is whole or absent, and on the disk before anything that is written after it. */
export function writeDurably(path: string, content: string | Uint8Array, place = path): void {
  const temporary = `${path}.partial`
  try {
    mkdirSync(dirname(path), { recursive: true })
    const file = openSync(temporary, 'w')
    try {
      writeFileSync(file, content)
      fsyncSync(file)
    } finally {
      closeSync(file)
    }
    renameSync(temporary, path)
  } catch (cause) {
    throw cannotStore(place, cause)
  }
}

function used(folder: string): InputError {
  return new InputError(`${folder}: this folder is already used, and evidence is never overwritten. Name a new one.`)
}

function cannotStore(place: string, cause: unknown): StorageError {
  return new StorageError(`Cannot write to ${place}: ${messageOf(cause)}. What was already written is still there.`, {
    cause,
  })
}
