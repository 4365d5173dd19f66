import { lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { dirname, isAbsolute, join, normalize } from 'node:path'
import { z } from 'zod'
import { codeOf, InputError, MEBIBYTE, messageOf } from '../../files/index.js'
import { groupBy, listSome, sha256 } from '../../text/index.js'
import { isInside, withScratch } from '../../workspace/index.js'
import { checkOut, listCommit, listFolder, listWorkTree } from './listing.js'
import { isSource, type Classify } from './scope.js'
import { snapshotOf, type Snapshot, type SourceFile } from './snapshot.js'

export const sourceSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('folder'), root: z.string() }),
  z.strictObject({ kind: z.literal('working-tree'), root: z.string() }),
  z.strictObject({ kind: z.literal('commit'), root: z.string(), commit: z.string().regex(/^[0-9a-f]{40,64}$/) }),
])
export type TreeOrigin = z.infer<typeof sourceSchema>

export const captureLimitsSchema = z.strictObject({
  max_files: z.int().positive().default(200_000),
  max_bytes: z
    .int()
    .positive()
    .default(2048 * MEBIBYTE),
})

export interface CaptureOptions {
  classify: Classify
  limits?: z.infer<typeof captureLimitsSchema>
  /** Real paths that are the evaluator's own output, wherever they lie. */
  omit?: readonly string[]
}

/** The tree has no identity that could be trusted. */
export class CaptureError extends InputError {
  override readonly name: string = 'CaptureError'
}

type Listed = Pick<SourceFile, 'path' | 'class'> & { stats: Stats }

export async function capture(source: TreeOrigin, options: CaptureOptions): Promise<Snapshot> {
  const { root } = source
  if (source.kind === 'folder') return captureListed(root, async () => listFolder(root), options)
  if (source.kind === 'working-tree') return captureListed(root, () => listWorkTree(root), options)
  return withScratch('commit', async (scratch) => {
    const folder = join(scratch, 'tree')
    await checkOut(root, source.commit, folder)
    const paths = await listCommit(root, source.commit, folder)
    return await captureListed(folder, async () => paths, options, `${root} at ${source.commit.slice(0, 12)}`)
  })
}

/** Lists, reads, and lists again, so that a write during the reading cannot go unseen. */
export async function captureListed(
  root: string,
  list: () => Promise<string[]>,
  options: CaptureOptions,
  name = root,
): Promise<Snapshot> {
  try {
    const listed = inspect(root, await list(), options)
    const problems = [...tooLarge(listed, options), ...caseCollisions(listed), ...unusableEntries(root, listed)]
    if (problems.length > 0) throw new CaptureError(`${name}: ${listSome(problems, 3)}`)
    const files = listed.map((entry) => read(root, entry))
    const changed = changedSince(listed, inspect(root, await list(), options))
    if (changed.length === 0) return snapshotOf(files)
    throw new CaptureError(`${name}: ${listSome(changed)} changed during capture. Stop what writes there and retry.`)
  } catch (cause) {
    if (codeOf(cause) === undefined) throw cause
    const what = codeOf(cause) === 'ENOENT' ? 'a path was removed during capture' : 'a path cannot be read'
    throw new CaptureError(`${name}: ${what} (${messageOf(cause)}). Fix or exclude it.`, { cause })
  }
}

/** What an earlier evaluation wrote for a difference is no part of either tree. */
const GENERATED_TEST = /(?:^|\/)generated\/simplify\/[^/]+\.simplify\.(?:mjs|py)$/

function inspect(root: string, paths: string[], { classify, omit = [] }: CaptureOptions): Listed[] {
  return paths.flatMap((path) => {
    const fileClass = classify(path)
    if ((fileClass === 'excluded' && !isSource(path)) || GENERATED_TEST.test(path)) return []
    const stats = omit.some((own) => isInside(own, join(root, path))) ? undefined : statsOf(join(root, path))
    if (!stats || stats.isDirectory() || (fileClass === 'excluded' && !stats.isFile())) return []
    return [{ path, class: fileClass, stats }]
  })
}

/** Git still lists a tracked file that was deleted, or whose folder became a file. */
function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path)
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

function tooLarge(listed: Listed[], { limits = captureLimitsSchema.parse({}) }: CaptureOptions): string[] {
  const bytes = listed.reduce((total, { stats }) => total + stats.size, 0)
  const over = listed.length > limits.max_files ? 'max_files' : bytes > limits.max_bytes ? 'max_bytes' : undefined
  return over ? [`the tree is over limits.${over} (${limits[over]}). Exclude part of it, or raise the limit.`] : []
}

function caseCollisions(listed: Listed[]): string[] {
  const paths = new Set<string>()
  for (const entry of selected(listed)) {
    for (let { path } = entry; path !== '.' && !paths.has(path); path = dirname(path)) paths.add(path)
  }
  return [...groupBy(paths, (path) => path.normalize('NFC').toLowerCase()).values()]
    .filter((same) => same.length > 1)
    .map((same) => `${same.join(' and ')} are a case collision: some disks hold only one. Rename or exclude one.`)
}

/** A link may stay only where it is not measured and leads to a place inside the tree. */
function unusableEntries(root: string, listed: Listed[]): string[] {
  return listed.flatMap(({ path, class: fileClass, stats }) => {
    if (stats.isFile()) return []
    if (!stats.isSymbolicLink()) return [`${path} is neither a file nor a folder. Remove or exclude it.`]
    const target = readlinkSync(join(root, path))
    const escapes = isAbsolute(target) || /^\.\.(?:\/|$)/.test(normalize(join(dirname(path), target)))
    if (escapes) return [`${path} is a symbolic link out of the tree, to ${target}. Replace or exclude it.`]
    return fileClass === 'product' ? [`${path} is a symbolic link among the product files. Replace or exclude it.`] : []
  })
}

function read(root: string, { path, class: fileClass, stats }: Listed): SourceFile {
  const kind = stats.isSymbolicLink() ? 'link' : stats.mode & 0o100 ? 'executable' : 'file'
  const bytes = kind === 'link' ? readlinkSync(join(root, path), 'buffer') : readFileSync(join(root, path))
  return { path, class: fileClass, kind, bytes, sha256: sha256(bytes) }
}

function changedSince(before: Listed[], after: Listed[]): string[] {
  const states = selected([...before, ...after]).map(({ path, stats }) => ({
    path,
    state: [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join('\0'),
  }))
  const seenOnce = [...groupBy(states, ({ state }) => state).values()].filter((same) => same.length === 1)
  return [...new Set(seenOnce.flat().map(({ path }) => path))]
}

function selected(listed: Listed[]): Listed[] {
  return listed.filter((entry) => entry.class !== 'excluded')
}
