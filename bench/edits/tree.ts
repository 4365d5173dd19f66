import { fromBytes } from './bytes.js'

/** What a path leads to. `path` is the real one, with links followed. */
export type PathTarget =
  | { kind: 'file'; path: string; text: string; mode?: number; isLink?: boolean }
  | { kind: 'folder' }
  | { kind: 'absent'; path: string }
  /** `why` completes "The path …". */
  | { kind: 'barred'; why: string }

/** Looks up a relative path that has no `..` in it. */
export type Tree = (path: string) => PathTarget

export type Files = Readonly<Record<string, string | Uint8Array>>

export function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))
}

export function memoryTree(files: Files): Tree {
  const contents = new Map(Object.entries(files))
  const folders = new Set([...contents.keys()].flatMap(ancestorsOf))
  return (path) => {
    const content = contents.get(path)
    if (content !== undefined)
      return { kind: 'file', path, text: typeof content === 'string' ? content : fromBytes(Buffer.from(content)) }
    if (folders.has(path)) return { kind: 'folder' }
    return ancestorsOf(path).some((folder) => contents.has(folder))
      ? { kind: 'barred', why: 'has a file where a folder should be' }
      : { kind: 'absent', path }
  }
}
