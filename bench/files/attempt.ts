import { readdirSync, readFileSync, type Dirent } from 'node:fs'
import { codeOf } from './errors.js'

/** The result of a system call, or undefined where the system refuses it. Other errors are thrown. */
export function attempt<Result>(call: () => Result): Result | undefined {
  try {
    return call()
  } catch (error) {
    if (codeOf(error) === undefined) throw error
    return undefined
  }
}

/** Empty for a folder that cannot be read. */
export function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? []
}

export function entriesIn(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []
}

/** Empty for a file that cannot be read. */
export function textIn(file: string, encoding: BufferEncoding = 'utf8'): string {
  return attempt(() => readFileSync(file, encoding)) ?? ''
}
