import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { scriptPaths } from '../source/imports.js'
import { textOf, type SourceFile } from '../source/snapshot.js'
import type { Modules } from './modules.js'

const manifestSchema = z.object({
  exports: z.unknown().optional(),
  main: z.unknown().optional(),
  module: z.unknown().optional(),
})

const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out|distribution)\/(?:(?:esm?|cjs|commonjs|types|src)\/)?/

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
  const entries = targetsOf(manifest)
    .filter((target) => !target.endsWith('.json'))
    .map((target) => {
      const places = [target, target.replace(BUILD_FOLDER, 'src/'), target.replace(BUILD_FOLDER, 'source/')]
      return modules.find(places.flatMap((place) => scriptPaths(join(dirname(manifest.path), place))))
    })
  return entries.length > 0 && entries.every((entry) => entry !== undefined) ? entries : undefined
}

function targetsOf(manifest: SourceFile): string[] {
  const strings = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings)
  try {
    const { exports, main, module } = manifestSchema.parse(JSON.parse(textOf(manifest)))
    return strings(exports ?? [main, module])
  } catch {
    return []
  }
}
