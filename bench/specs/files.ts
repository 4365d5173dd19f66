import { join } from 'node:path'
import { writeOwn, writeWhole, type Signature } from '../files/index.js'

/** Contents by path. */
export type Files = Record<string, string>

/** For what has been read as ours, or lies in a folder that we have just made. */
export function writeFiles(folder: string, files: Files): void {
  for (const [name, text] of Object.entries(files)) writeWhole(join(folder, name), text)
}

/** Writes into a folder that the user named, and replaces none of their files. */
export function writeOwnFiles(folder: string, files: Files, signature?: Signature, flag?: string): void {
  writeOwn(
    Object.entries(files).map(([name, content]) => ({ path: join(folder, name), content, signature })),
    flag,
  )
}
