import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { entryPointsOf, manifestIn } from '../../project/index.js'
import { textOf, type SourceFile } from '../source/snapshot.js'
import type { Modules } from './modules.js'
import { covers, modulesOfStub, STUB } from './packaging.js'

const filesSchema = z.object({ files: z.array(z.string()) })

/** Whether users are meant to import a module: Python's underscore says no, as does a package.json with other entries. */
export function publicModules(files: readonly SourceFile[], modules: Modules): (path: string) => boolean {
  const packages = files
    .filter(({ path }) => basename(path) === 'package.json')
    .map((file) => ({ folder: dirname(file.path), entries: entriesOf(file, modules) }))
    .toSorted((a, b) => b.folder.length - a.folder.length)
  const isPublic = (path: string): boolean => {
    if (/\.pyi?$|py\.typed$/.test(path))
      return !path
        .replace(/__init__\.pyi?$/, '')
        .split('/')
        .some((part) => part.startsWith('_'))
    const entries = packages.find(({ folder }) => folder === '.' || path.startsWith(`${folder}/`))?.entries
    return entries?.(path) ?? true
  }
  return (path) => isPublic(path) || (STUB.test(path) && modulesOfStub(path).some(isPublic))
}

/** Undefined unless every entry can be traced to its source: then any module may be public. */
function entriesOf(manifest: SourceFile, modules: Modules): ((path: string) => boolean) | undefined {
  const all = entryPointsOf(manifest.path, textOf(manifest))
  const isPattern = ([first = '']: string[]): boolean => first.includes('*')
  const entries = all.filter((paths) => !isPattern(paths)).map((paths) => modules.find(paths))
  if (all.length === 0 || entries.includes(undefined)) return undefined
  const folder = dirname(manifest.path)
  const published = filesSchema.safeParse(manifestIn(textOf(manifest))).data?.files
  // `"./*": "./*"` offers only what the package ships.
  const patterns = all
    .filter(isPattern)
    .flatMap((paths) =>
      published && paths[0] === join(folder, '*')
        ? published.map((each) => `${join(folder, each.replace(/\*.*/, ''))}*`)
        : paths,
    )
  return (path) => entries.includes(path) || patterns.some((pattern) => covers(pattern, path))
}
