import { statSync } from 'node:fs'

/** Whether a path is a file or a folder. Undefined when it does not exist, as with `a.txt/b`. */
export function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file'
  } catch {
    return undefined
  }
}
