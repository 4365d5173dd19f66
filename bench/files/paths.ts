import { realpathSync, statSync } from 'node:fs'
import { attempt } from './attempt.js'
import { InputError } from './errors.js'

/** Whether a path is a file or a folder. Undefined when it does not exist, as with `a.txt/b`. */
export function kindOf(path: string): 'file' | 'folder' | undefined {
  return attempt(() => (statSync(path).isDirectory() ? 'folder' : 'file'))
}

/** Where a folder that the user named really is, with links followed. */
export function realFolder(path: string): string {
  if (kindOf(path) === 'folder') return realpathSync(path)
  throw new InputError(`${path}: this folder does not exist. Check the path.`)
}
