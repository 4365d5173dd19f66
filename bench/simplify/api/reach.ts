import type { Analyze, FileAnalysis } from '../metrics/analysis.js'
import { pathsFor } from '../../project/index.js'
import { filesOf, type Snapshot } from '../source/snapshot.js'

/** The product's modules, and the generated or vendored ones that it may take its exports from. */
export async function modulesReached(tree: Snapshot, analyze: Analyze): Promise<FileAnalysis[]> {
  const unread = new Map(tree.files.filter((file) => file.class !== 'product').map((file) => [file.path, file]))
  const reached = await analyze(filesOf(tree, 'product'))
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
