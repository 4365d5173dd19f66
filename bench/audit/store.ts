import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { storing, textIn, tryParseJson, writeWhole } from '../files/index.js'
import { secretRedactor } from '../text/index.js'
import { resolveInside } from '../workspace/index.js'

/** What the audit remembers between runs. The folder keeps itself out of git. */
export const STATE = '.intentbench/audit'
const IGNORE = `${STATE}/.gitignore`

/** Replaces a file of the project whole, or not at all. A link that leads out of the project is not followed. */
export function saveFile(root: string, file: string, content: string): void {
  if (file.startsWith(`${STATE}/`) && file !== IGNORE && !existsSync(join(root, IGNORE))) saveFile(root, IGNORE, '*\n')
  storing(join(root, file), () => writeWhole(resolveInside(root, file), secretRedactor()(content)))
}

export function saveState(root: string, name: string, value: unknown): void {
  saveFile(root, `${STATE}/${name}`, JSON.stringify(value))
}

/** Undefined when the entry is absent or damaged; either way it can be made again. */
export function readState(root: string, name: string): unknown {
  return tryParseJson(textIn(join(root, STATE, name)))
}
