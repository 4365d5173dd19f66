import { lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt, notOurs, storing } from '../files/index.js'
import { copyEntries, digestOf, scanTree } from '../workspace/index.js'

/** A hash for each file and link of a folder, by its path there. */
export type Digests = Record<string, string>

export function digestsIn(folder: string): Digests {
  const leaves = [...scanTree(folder)].filter(([, { kind }]) => kind !== 'folder')
  return Object.fromEntries(leaves.map(([path, entry]) => [path, digestOf(join(folder, path), entry) ?? '']))
}

/**
 * Copies a prepared folder to where a user's files may lie. A file there gives way only if it is the same, or is as
 * an `earlier` copy left it. If any other is in the way, nothing is written.
 */
export function writeOwnFolder(from: string, to: string, earlier: Digests = {}): void {
  if (attempt(() => lstatSync(to))?.isDirectory() === false) throw notOurs(to)
  const [tree, wanted] = [scanTree(from), new Map(Object.entries(digestsIn(from)))]
  const found = Object.entries(digestsIn(to))
  const ours = new Set(
    found.flatMap(([path, digest]) => ([wanted.get(path), earlier[path]].includes(digest) ? path : [])),
  )
  const isInTheWay = (path: string): boolean => tree.has(path) || wanted.has(dirname(path))
  const users = found.find(([path]) => !ours.has(path) && isInTheWay(path))
  if (users) throw notOurs(join(to, users[0]))
  storing(to, () => {
    mkdirSync(to, { recursive: true })
    for (const path of ours) rmSync(join(to, path))
    for (const [path, { kind }] of [...scanTree(to)].toReversed())
      if (kind === 'folder' && readdirSync(join(to, path)).length === 0) rmdirSync(join(to, path))
    const left = scanTree(to)
    copyEntries(from, to, new Map([...tree].filter(([path, { kind }]) => kind !== 'folder' || !left.has(path))))
  })
}
