import { statSync } from 'node:fs'

/** What lies at a path. Nothing does where a file stands in place of one of its folders. */
export function kindOf(path: string): 'file' | 'folder' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file'
  } catch {
    return undefined
  }
}
