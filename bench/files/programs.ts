import { readFileSync } from 'node:fs'
import { packagePath } from './package.js'

/** A file or folder in `programs/`, which holds the code that runs in child processes. A sandbox needs it mounted. */
export function programPath(name: string): string {
  return packagePath('programs', name)
}

/** The text of a one-file program, for `node --eval` or `python3 -c`. It needs no mount and no permission to read. */
export function programText(name: string): string {
  return readFileSync(programPath(name), 'utf8')
}
