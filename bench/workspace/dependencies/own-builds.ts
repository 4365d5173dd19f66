// A script may compile the project into node_modules or a virtual environment. Such a build shows one version of the
// code to the tasks of another.
import { basename, dirname, join } from 'node:path'
import { MEBIBYTE, namesIn, textIn } from '../../files/index.js'
import { memoize } from '../../text/index.js'
import { isProjectsOwn } from '../copy/python-layout.js'
import { scanTree } from '../copy/tree.js'
import { TOOL_CACHES } from '../ignored.js'
import { manifestIn } from './own-packages.js'

const SOURCE = /(?<!\.d)\.(?:[cm]?[jt]sx?|py)$/
const BUILT = /(?<!\.d)\.(?:[cm]?[jt]sx?|map|pyc?|so)$/
const LARGEST_BUILD = 64 * MEBIBYTE
/** No minifier renames these. */
const EXPORTED = /(?<=\bexport (?:async )?(?:function\*?|class|const|let) |\bexports\.)\w{3,}/g
const DECLARED = /(?<=\b(?:def|function\*?|class) )(?!__)\w{3,}/g
/** How many of a source file's names a build of it holds. Fewer may meet by chance. */
const WITH_SAME_NAME = { fewest: 1, share: 0.5 }
const WITH_OTHER_NAME = { fewest: 3, share: 0.75 }

/** The files in a dependency folder that belong to nobody else's package, and hold the names that a source file defines. */
export function buildsIn(folder: string, root: string, files: readonly string[]): string[] {
  const own = files.filter(isProjectsOwn)
  const strays = straysIn(folder, privatePackagesOf(root, own))
  if (strays.length === 0) return []
  const sources = own.filter((path) => SOURCE.test(path)).map((path) => ({ path, text: textIn(join(root, path)) }))
  const lists = [EXPORTED, DECLARED].flatMap((pattern) => {
    const each = sources.map(({ path, text }) => ({ stem: stemOf(path), names: [...new Set(text.match(pattern))] }))
    // A bundle of small modules.
    return [...each, { stem: undefined, names: [...new Set(each.flatMap(({ names }) => names))] }]
  })
  return strays.filter((path) => {
    const words = wordsOf(join(folder, path))
    return lists.some(({ stem, names }) => {
      const found = names.filter((name) => words.has(name)).length
      const { fewest, share } = stem === stemOf(path) ? WITH_SAME_NAME : WITH_OTHER_NAME
      return found >= Math.max(fewest, share * names.length)
    })
  })
}

/** Copies of the others are known by their names alone. */
function privatePackagesOf(root: string, files: readonly string[]): string[] {
  return files.flatMap((path) => {
    const manifest = path.endsWith('/package.json') ? manifestIn(join(root, dirname(path))) : undefined
    return manifest?.private ? manifest.name : []
  })
}

const listed = new Map<string, string[]>()

function straysIn(folder: string, privatePackages: readonly string[]): string[] {
  const key = JSON.stringify([folder, privatePackages])
  const known = listed.get(key)
  if (known) return known
  const fromPip = memoize(installedByPip)
  const isPackage = (place: string, isFolder: boolean): boolean => {
    const parent = dirname(place)
    if (basename(parent) === 'site-packages') return fromPip(parent).has(basename(place))
    const name = isFolder ? manifestIn(place)?.name : undefined
    return name !== undefined && !privatePackages.includes(name)
  }
  const tree = scanTree(
    folder,
    (path, isFolder) => TOOL_CACHES.includes(path) || isPackage(join(folder, path), isFolder),
  )
  const strays = [...tree].flatMap(([path, { kind, size }]) =>
    kind === 'file' && size <= LARGEST_BUILD && BUILT.test(path) ? path : [],
  )
  listed.set(key, strays)
  return strays
}

/** The entries of site-packages that came from an index. */
function installedByPip(site: string): Set<string> {
  const records = namesIn(site)
    .filter((name) => name.endsWith('.dist-info') && !textIn(join(site, name, 'direct_url.json')).includes('dir_info'))
    .flatMap((name) => textIn(join(site, name, 'RECORD')).match(/^[^/,\n]+/gm) ?? [])
  return new Set(records)
}

function wordsOf(path: string): Set<string> {
  const words = textIn(path, 'latin1').match(/\w+/g) ?? []
  // In bytecode, the bytes after a name may read as letters.
  return new Set(path.endsWith('.pyc') ? words.flatMap((word) => [word, word.slice(0, -1), word.slice(0, -2)]) : words)
}

/** `cart` for `cart.min.js`, and for `cart/index.js`. */
function stemOf(path: string): string {
  const stem = basename(path).replace(/\..*/, '')
  return stem === 'index' || stem === '__init__' ? basename(dirname(path)) : stem
}
