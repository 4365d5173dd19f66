import { basename, dirname } from 'node:path'
import { entryPointsOf } from '../../project/index.js'
import { textOf, type SourceFile } from '../source/snapshot.js'
import type { Modules } from './modules.js'

/** Whether users are meant to import a module: Python's underscore says no, as does a package.json with other entries. */
export function publicModules(files: readonly SourceFile[], modules: Modules): (path: string) => boolean {
  const packages = files
    .filter(({ path }) => basename(path) === 'package.json')
    .map((file) => ({ folder: dirname(file.path), entries: entriesOf(file, modules) }))
    .toSorted((a, b) => b.folder.length - a.folder.length)
  return (path) => {
    if (path.endsWith('.py'))
      return !path
        .replace(/__init__\.py$/, '')
        .split('/')
        .some((part) => part.startsWith('_'))
    const entries = packages.find(({ folder }) => folder === '.' || path.startsWith(`${folder}/`))?.entries
    return entries?.includes(path) ?? true
  }
}

/** Undefined unless every entry can be traced to its source: then any module may be public. */
function entriesOf(manifest: SourceFile, modules: Modules): string[] | undefined {
  const entries = entryPointsOf(manifest.path, textOf(manifest)).map((paths) => modules.find(paths))
  return entries.length > 0 && entries.every((entry) => entry !== undefined) ? entries : undefined
}
