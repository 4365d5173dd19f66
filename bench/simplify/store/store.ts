import { mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { markdownOf, pageOf, type Block } from '../../document/index.js'
import { codeOf, InputError, jsonText, storing, writeWhole } from '../../files/index.js'
import { entryFor, INDEX, indexText, MANIFEST, type IndexedArtifact, type Manifest } from './index-file.js'

/** Takes a run's raw output. */
export interface Store {
  /** Where it writes, for a capture to pass over. */
  paths: string[]
  write: (path: string, content: string | Uint8Array) => void
  writeJson: (path: string, value: unknown) => void
}

export const DISCARD: Store = { paths: [], write: () => {}, writeJson: () => {} }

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
  readonly #entries = new Map<string, IndexedArtifact>()

  constructor(folder: string, kind: Manifest['kind']) {
    requireUnused(folder)
    this.#kind = kind
    storing(folder, () => mkdirSync(folder, { recursive: true }))
    this.#folder = realpathSync(folder)
    this.paths = [this.#folder]
    if (!storing(folder, () => this.#claim())) throw used(folder)
  }

  write(path: string, content: string | Uint8Array): void {
    writeWhole(join(this.#folder, path), content, { durable: true })
    this.#entries.set(path, entryFor(path, Buffer.from(content)))
  }

  writeJson(path: string, value: unknown): void {
    this.write(path, jsonText(value))
  }

  finalize(report: unknown, summary: readonly Block[]): void {
    this.writeJson('report.json', report)
    this.write('summary.md', markdownOf(summary))
    this.write('summary.html', pageOf(summary))
    this.writeJson(MANIFEST, this.#manifest('finalized'))
    writeWhole(join(this.#folder, INDEX), indexText([...this.#entries.values()]), { durable: true })
  }

  /** Of two runs that found the folder empty, only one can create this file. */
  #claim(): boolean {
    try {
      writeFileSync(join(this.#folder, MANIFEST), jsonText(this.#manifest('running')), { flag: 'wx' })
      return true
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return false
      throw error
    }
  }

  #manifest(state: Manifest['state']): Manifest {
    return { schema_version: 1, kind: this.#kind, state }
  }
}

function used(folder: string): InputError {
  return new InputError(`${folder}: this folder is already used, and evidence is never overwritten. Name a new one.`)
}
