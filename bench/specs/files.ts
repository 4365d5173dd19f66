import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf, StorageError } from '../input/errors.js'

/** Contents by path. */
export type Files = Record<string, string>

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

/** Each file is replaced whole, so that a kill leaves the old one or the new one. */
export function writeFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name)
    try {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(`${path}.${process.pid}.tmp`, text)
      renameSync(`${path}.${process.pid}.tmp`, path)
    } catch (cause) {
      throw new StorageError(`${path}: cannot write: ${messageOf(cause)}. Choose a folder that you can write to.`, {
        cause,
      })
    }
  }
}
