import type { ProjectTree } from '../../project/index.js'
import { git, gitBytes } from '../../workspace/index.js'
import { decodeSource, LARGEST_SOURCE, NEVER_SOURCE, readSource } from '../inventory/files.js'

const BLOB = /^\d+ blob (\w+) +(\d+)\t([^]+)/

/** The project as it was at `base`. Only the `altered` files come from git; the others are as on the disk. */
export async function treeAt(base: string, root: string, altered: ReadonlySet<string>): Promise<ProjectTree> {
  const blobs = (await git(['ls-tree', '-r', '-l', '-z', base], { cwd: root })).split('\0').flatMap((entry) => {
    const [, id, size, path] = BLOB.exec(entry) ?? []
    return path === undefined || NEVER_SOURCE.test(path) ? [] : [{ id, size: Number(size), path }]
  })
  const wanted = blobs.filter(({ path, size }) => altered.has(path) && size <= LARGEST_SOURCE)
  // Each blob follows a line of its own, and is followed by a line end.
  const bytes = await gitBytes(['cat-file', '--batch'], {
    cwd: root,
    stdin: wanted.map(({ id }) => `${id}\n`).join(''),
  })
  let end = -1
  const texts = new Map(
    wanted.map(({ path, size }) => {
      const start = bytes.indexOf('\n', end + 1) + 1
      end = start + size
      return [path, decodeSource(bytes.subarray(start, end))]
    }),
  )
  const unaltered = new Set(blobs.map(({ path }) => path).filter((path) => !altered.has(path)))
  return {
    paths: blobs.map(({ path }) => path),
    read: (path) => (unaltered.has(path) ? readSource(root, path) : (texts.get(path) ?? '')),
  }
}
