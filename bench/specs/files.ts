import { join } from 'node:path'
import { writeWhole } from '../files/index.js'

/** Contents by path. */
export type Files = Record<string, string>

export function writeFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) writeWhole(join(folder, name), text)
}
