import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf, StorageError } from '../input/errors.js'
import { secretRedactor } from '../text/secrets.js'
import { resolveInside } from '../workspace/index.js'

/** What the audit remembers between runs. The folder keeps itself out of git. */
const STATE = '.intentbench/audit'

/** Replaces a file of the project whole, or not at all. A link that leads out of the project is not followed. */
export function saveFile(root: string, file: string, content: string): void {
  try {
    const path = resolveInside(root, file)
    const draft = `${path}.${randomUUID()}.tmp`
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(draft, secretRedactor()(content))
    renameSync(draft, path)
  } catch (cause) {
    throw new StorageError(`${join(root, file)}: cannot write this file: ${messageOf(cause)}`, { cause })
  }
}

/** Returns the file's path in the project. */
export function saveStateFile(root: string, name: string, content: string): string {
  if (!existsSync(join(root, STATE, '.gitignore'))) saveFile(root, `${STATE}/.gitignore`, '*\n')
  saveFile(root, `${STATE}/${name}`, content)
  return `${STATE}/${name}`
}

export function saveState(root: string, name: string, value: unknown): void {
  saveStateFile(root, name, JSON.stringify(value))
}

/** Undefined when the entry is absent or damaged; either way it can be made again. */
export function readState(root: string, name: string): unknown {
  try {
    return JSON.parse(readFileSync(join(root, STATE, name), 'utf8'))
  } catch {
    return undefined
  }
}
