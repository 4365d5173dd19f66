import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { z } from 'zod'
import { decodeText, kindOf } from '../../files/index.js'
import { count } from '../../text/index.js'
import { pathsImportedBy } from '../../project/index.js'
import { isSetAside, isSource } from './scope.js'
import { filesOf, textOf, type Pair, type Snapshot, type SourceFile } from './snapshot.js'

export const moveSchema = z.object({
  /** Where the code is now, and why that place is not measured. */
  path: z.string(),
  class: z.string(),
  evidence: z.string(),
})
export type Move = z.infer<typeof moveSchema>

// Shorter lines, such as `return x` or `} else {`, recur in any two files.
const SHORTEST_TELLING_LINE = 10
const FEWEST_MOVED_LINES = 3
const PACKAGE_FOLDER = /^node_modules\/((?:@[^/]+\/)?[^/]+)/
const PROSE = /\.(?:mdx?|rst|adoc|map|patch|diff|snap|log|html|ipynb)$/i

/**
 * Finds code that left the product but not the project, which would otherwise count as a reduction.
 * `folder` is the project on disk, where code may also lie among the packages or in what git ignores.
 */
export function findMovedCode(trees: Pair<Snapshot>, folder: string): Move[] {
  const changed = {
    baseline: differing(trees.baseline, trees.candidate),
    candidate: differing(trees.candidate, trees.baseline),
  }
  const isProduct = (file: SourceFile): boolean => file.class === 'product'
  const lost = surplus(changed.baseline.filter(isProduct).map(textOf), changed.candidate.filter(isProduct).map(textOf))
  if (lost.size === 0) return []
  const earlier = new Map(changed.baseline.map((file) => [file.path, textOf(file)]))
  const imported = newlyImported(changed.candidate.filter(isProduct), earlier)
  const inTree = changed.candidate.flatMap((file): Move[] => {
    if (isProduct(file) || PROSE.test(file.path) || file.bytes.includes(0)) return []
    const before = earlier.get(file.path) ?? ''
    const used = isSource(file.path) && imported.has(file.path) && textOf(file).length > before.length
    const evidence =
      linesTaken(file, before, lost) ?? (used ? 'it is new or larger, and the product now imports it' : undefined)
    return evidence === undefined ? [] : [{ path: file.path, class: file.class, evidence }]
  })
  const ignored = outsideTheSnapshot(imported, trees.candidate, folder).flatMap((path): Move[] => {
    const home = PACKAGE_FOLDER.exec(path)?.[0]
    const isPlanted = home !== undefined && kindOf(join(folder, home, 'package.json')) !== 'file'
    const lines = surplus([decodeText(readFileSync(join(folder, path)))], [])
    const hidden = isPlanted || [...lines].some((line) => lost.has(line))
    return hidden ? [{ path, class: 'ignored', evidence: 'the product now imports it' }] : []
  })
  return [...inTree, ...ignored]
}

/** Says so if a file gained enough of the `lost` lines. Where nobody writes by hand, half of its gain is enough. */
function linesTaken(file: SourceFile, before: string, lost: Set<string>): string | undefined {
  // An old implementation may well be kept in a test, to compare the new one with.
  if (file.class === 'tests') return undefined
  const gained = [...surplus([textOf(file)], [before])]
  const taken = gained.filter((line) => lost.has(line)).length
  const isMost = isSetAside(file.class) && taken > 0 && 2 * taken >= gained.length
  return taken >= FEWEST_MOVED_LINES || isMost ? `it gained ${count(taken, 'line')} that the product lost` : undefined
}

function differing(tree: Snapshot, other: Snapshot): SourceFile[] {
  const digests = new Map([...other.files, ...other.excluded].map((file) => [file.path, file.sha256]))
  return [...tree.files, ...tree.excluded].filter((file) => digests.get(file.path) !== file.sha256)
}

/** The lines that `texts` hold more often than `others` do, whatever their spacing. */
function surplus(texts: string[], others: string[]): Set<string> {
  const balance = new Map<string, number>()
  const tally = (text: string, step: number): void => {
    for (const written of text.split('\n')) {
      const line = written.replace(/^\s*export\s+(?:default\s)?/, '').replace(/[\s;]+/g, '')
      if (line.length >= SHORTEST_TELLING_LINE) balance.set(line, (balance.get(line) ?? 0) + step)
    }
  }
  for (const text of texts) tally(text, 1)
  for (const text of others) tally(text, -1)
  return new Set([...balance].filter(([, times]) => times > 0).map(([line]) => line))
}

function newlyImported(files: SourceFile[], earlier: Map<string, string>): Set<string> {
  const before = new Set([...earlier].flatMap(([path, text]) => pathsImportedBy(path, text)))
  return new Set(files.flatMap((file) => pathsImportedBy(file.path, textOf(file))).filter((path) => !before.has(path)))
}

/** A package that a manifest declares is a dependency, not a hiding place. */
function outsideTheSnapshot(paths: Set<string>, tree: Snapshot, folder: string): string[] {
  const known = new Set([...tree.files, ...tree.excluded].map(({ path }) => path))
  const manifests = filesOf(tree, 'support').filter(({ path }) => basename(path) === 'package.json')
  return [...paths].filter((path) => {
    const name = PACKAGE_FOLDER.exec(path)?.[1]
    const declared = name !== undefined && manifests.some(({ bytes }) => bytes.includes(`"${name}"`))
    return !known.has(path) && !declared && isSource(path) && kindOf(join(folder, path)) === 'file'
  })
}
