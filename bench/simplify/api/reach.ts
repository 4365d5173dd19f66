import type { Analyze, FileAnalysis } from '../metrics/analysis.js'
import { languageFor, pathsFor } from '../../project/index.js'
import { filesOf, type Snapshot, type SourceFile } from '../source/snapshot.js'
import { STUB } from './packaging.js'

/** The product's JavaScript, TypeScript and Python, and its type stubs. */
export function apiFilesOf(tree: Snapshot): SourceFile[] {
  return [
    ...filesOf(tree, 'product').filter(({ path }) => languageFor(path)?.surfaceOf !== undefined || STUB.test(path)),
    ...filesOf(tree, 'support').filter(({ path }) => STUB.test(path)),
  ]
}

/** The product's modules, and the generated or vendored ones that it may take its exports from. */
export async function modulesReached(tree: Snapshot, analyze: Analyze): Promise<FileAnalysis[]> {
  const own = new Set(apiFilesOf(tree))
  const unread = new Map(tree.files.filter((file) => !own.has(file)).map((file) => [file.path, file]))
  const reached = await analyze([...own])
  for (const { path, surface } of reached) {
    const bindings = [...surface.locals.values(), ...surface.exports.values()]
    const imported = bindings.flatMap((binding) => (binding.kind === 'alias' ? (binding.from ?? []) : []))
    const targets = [...new Set([...surface.stars, ...imported])].flatMap((from) => pathsFor(path, from))
    const files = [...new Set(targets)].flatMap((target) => unread.get(target) ?? [])
    for (const file of files) unread.delete(file.path)
    reached.push(...(await analyze(files)))
  }
  return reached
}
