import { readFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, isAbsolute, resolve } from 'node:path'
import { kindOf, packagePath, requireUtf8Module } from '../../files/index.js'

const SCRIPT = /\.[cm]?[jt]sx?$/
const TYPES_ONLY = /^(?:import|export) type\s+(?:\{[^}]*\}|[\w$* ]+)\s*from\s*\S+/gm
const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*(['"`])([^'"`\n]+)\1/g
const ENDINGS = ['.mjs', '.js', '.mts', '.ts', '.jsx', '.tsx', '.json']
const OUR_FOLDERS = ['dist', 'bench', 'suites']

export function isScript(path: string): boolean {
  return SCRIPT.test(path)
}

/**
 * The text of a file and of the local files that it imports, however deeply.
 * Packages and our own code are left out. One that would load garbled is refused.
 */
export function readWithImports(file: string): Map<string, string> {
  const texts = new Map<string, string>()
  const pending = new Set([realpathSync(file)])
  for (const path of pending) {
    if (!isLocal(path)) continue
    requireUtf8Module(path)
    const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n')
    texts.set(path, text)
    if (!isScript(path)) continue
    for (const [, , specifier = ''] of text.replace(TYPES_ONLY, '').matchAll(SPECIFIER)) {
      const found = resolveImport(specifier.replace(/\?.*/, ''), path)
      if (found !== undefined && specifier.includes('?raw')) requireUtf8Module(`${found}?raw`)
      if (found !== undefined) pending.add(realpathSync(found))
    }
  }
  return texts
}

function isLocal(path: string): boolean {
  return !path.includes('/node_modules/') && !OUR_FOLDERS.some((folder) => path.startsWith(packagePath(folder, '/')))
}

/** As vite does it: `./a.js` may name `a.ts`, and `./a` may name `a.ts` or `a/index.ts`. */
function resolveImport(specifier: string, importer: string): string | undefined {
  if (!/^\.{0,2}\/|^\.{1,2}$/.test(specifier)) return resolvePackage(specifier, importer)
  const path = resolve(dirname(importer), specifier)
  const endings = [...ENDINGS, ...ENDINGS.map((ending) => `/index${ending}`)]
  return [path, path.replace(/js(x?)$/, 'ts$1'), ...endings.map((ending) => path + ending)].find(
    (candidate) => kindOf(candidate) === 'file',
  )
}

/** A `#name`, or a package of the same workspace, leads to local files too. */
function resolvePackage(specifier: string, importer: string): string | undefined {
  try {
    const path = createRequire(importer).resolve(specifier)
    return isAbsolute(path) ? path : undefined
  } catch {
    return undefined
  }
}
