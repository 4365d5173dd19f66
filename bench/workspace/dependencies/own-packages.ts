import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { attempt, decodeText, entriesIn, namesIn, tryParseJson } from '../../files/index.js'
import { memoize } from '../../text/index.js'
import { importRootsOf, isProjectsOwn, isPythonManifest, modulesIn } from '../copy/python-layout.js'
import { absolutePathFolders } from '../process/programs.js'

/** What a project would be called once installed. */
export interface OwnPackages {
  /** Each npm package's name, its folder in the project, and whether it is a private one within it. */
  npm: [name: string, folder: string, unpublished: boolean][]
  /** Paths from site-packages: `shop`, `acme/shop` or `six.py`. */
  python: string[]
  /** Without a manifest pip cannot install it, so what pip installed under these names is somebody else's. */
  pipInstalls: boolean
}

/** Another version of the project. It may hold a task's solution. */
export interface InstalledCopy {
  /** From the folder that was searched. */
  path: string
  /** For npm, the project's folder that a link should lead to instead. */
  source?: string
}

const manifestSchema = z.object({ name: z.string(), private: z.unknown().optional() })

export function ownPackagesOf(root: string, files: readonly string[]): OwnPackages {
  const manifests = files.filter((path) => /^(?:[^/]+\/){0,3}package\.json$/.test(path) && isProjectsOwn(path))
  const npm = manifests.flatMap((path): OwnPackages['npm'] => {
    const manifest = manifestIn(join(root, dirname(path)))
    return manifest ? [[manifest.name, dirname(path), Boolean(manifest.private) && path.includes('/')]] : []
  })
  const python = importRootsOf(root, files).flatMap((folder) => modulesIn(folder, files))
  return { npm, python, pipInstalls: files.some(isPythonManifest) }
}

export function manifestIn(folder: string): z.infer<typeof manifestSchema> | undefined {
  const value = attempt(() => tryParseJson(decodeText(readFileSync(join(folder, 'package.json')))))
  return manifestSchema.safeParse(value).data
}

/** `folder` is a node_modules, or a prefix such as a virtual environment. Links lead into the project, and do not count. */
export function installedCopiesIn(folder: string, own: OwnPackages, kind = basename(folder)): InstalledCopy[] {
  if (kind !== 'node_modules') return pythonCopiesIn(folder, own).map((path) => ({ path }))
  if (own.npm.length === 0) return []
  return allPackagesIn(folder).flatMap(({ path, name }) => {
    // A dependency with a private package's name is somebody else's, unless pnpm copied it from a folder.
    const isLocal = /^\.pnpm\/(?:[^/]+@)?file\+/.test(path)
    const source = own.npm.find(([ownName, , unpublished]) => ownName === name && (isLocal || !unpublished))?.[1]
    return source === undefined ? [] : [{ path, source }]
  })
}

/** The absolute paths of those that come with the programs on PATH. */
export function installedCopiesOnPath(own: OwnPackages): string[] {
  const programs = absolutePathFolders()
  return programs
    .map((path) => dirname(path))
    .flatMap((prefix) => [
      ...installedCopiesIn(prefix, own).map(({ path }) => join(prefix, path)),
      ...own.npm
        .flatMap(([name, , unpublished]) => (unpublished ? [] : join(prefix, 'lib/node_modules', name)))
        .filter((path) => existsSync(path)),
    ])
}

const allPackagesIn = memoize((folder) => packagesIn(folder, ''))

/** By the name in its manifest, which an alias does not change. */
function packagesIn(root: string, modules: string): { path: string; name: string }[] {
  return foldersIn(root, modules).flatMap((path) => {
    if (basename(path).startsWith('@')) return packagesIn(root, path)
    // The stores of pnpm, Bun and Deno.
    if (/^\.(?:pnpm|bun|deno|store)$/.test(basename(path)))
      return foldersIn(root, path).flatMap((version) => packagesIn(root, join(version, 'node_modules')))
    const name = manifestIn(join(root, path))?.name ?? path.replace(/^.*node_modules\//, '')
    return [{ path, name }, ...packagesIn(root, join(path, 'node_modules'))]
  })
}

function foldersIn(root: string, path: string): string[] {
  const entries = entriesIn(join(root, path))
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(path, name))
}

function pythonCopiesIn(prefix: string, { python: names, pipInstalls }: OwnPackages): string[] {
  if (names.length === 0) return []
  const pythons = ['lib', 'lib64']
    .flatMap((lib) => foldersIn(prefix, lib))
    .filter((path) => /\/(?:python|pypy)/.test(path))
  const sites = pythons.flatMap((python) => [join(python, 'site-packages'), join(python, 'dist-packages')])
  return sites.flatMap((site) => {
    const list = (path: string): string[] => namesIn(join(prefix, path))
    const modules = pipInstalls || !list(site).some((name) => name.endsWith('.dist-info')) ? names : []
    const compiled = list(join(site, '__pycache__'))
      .filter((name) => modules.includes(name.replace(/\..*/, '.py')))
      .map((name) => join('__pycache__', name))
    return [...new Set([...modules, ...compiled])]
      .map((path) => join(site, path))
      .filter((path) => existsSync(join(prefix, path)))
  })
}
