import { relative, resolve } from 'node:path'
import { kindOf } from '../../../files/index.js'
import { findSpecs } from '../source/files.js'
import { isCurrentSpec, layoutFilesIn } from './find.js'

/**
 * The specs at these paths. Where a folder is a project or a part of a tool's layout, its plans, designs, task lists
 * and archives are no specs.
 */
export function specsAt(paths: readonly string[], skipped: readonly string[] = []): string[] {
  const files = paths.flatMap((path) => {
    if (kindOf(path) !== 'folder') return [path]
    const inProject = layoutFilesIn(path).map((file) => relative('.', resolve(path, file)))
    const all = inProject.length > 0 ? inProject : findSpecs(path, skipped)
    const current = all.filter((file) => isCurrentSpec(resolve(file)))
    return current.length > 0 ? current : all
  })
  return [...new Map(files.map((file) => [resolve(file), file])).values()]
}
