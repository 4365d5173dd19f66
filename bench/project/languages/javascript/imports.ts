import { dirname, join } from 'node:path'
import { z } from 'zod'
import { foldersAbove } from '../../tree.js'

const SPECIFIER = /\b(?:from|import|require)[ \t]{0,8}\(?[ \t]{0,8}['"`]([^'"`\n]{1,300})['"`]/g
const COMMENT_LINE = /^[ \t]*(?:\/\/|\* ).*/gm
const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts']
/** `@/a`, `~/a`, `#a` and `src/a` usually mean `a` in a package's own source. */
const ALIAS = /^(?:[@~]\/|#\/?|src\/)/
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out|distribution)\/(?:(?:esm?|cjs|commonjs|types|src)\/)?/

const manifestSchema = z.object({ exports: z.unknown(), main: z.unknown(), module: z.unknown() }).partial()

export function specifiersIn(text: string): string[] {
  return [...text.replace(COMMENT_LINE, '').matchAll(SPECIFIER)].map(([, specifier = '']) => specifier)
}

export function pathsFor(from: string, specifier: string): string[] {
  if (specifier.startsWith('.')) return scriptPaths(join(dirname(from), specifier))
  if (!ALIAS.test(specifier)) return scriptPaths(join('node_modules', specifier))
  return foldersAbove(from).flatMap((folder) => scriptPaths(join(folder, specifier.replace(ALIAS, ''))))
}

/** TypeScript writes `./a.js` for `a.ts`, and CommonJS leaves the extension out. */
export function scriptPaths(path: string): string[] {
  const stem = path.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '')
  return [
    path,
    ...EXTENSIONS.map((extension) => `${stem}${extension}`),
    ...EXTENSIONS.map((extension) => join(path, `index${extension}`)),
  ]
}

/** For each entry point of a package.json, the paths where its source could be. */
export function entryPointsOf(manifestPath: string, text: string): string[][] {
  return targetsIn(text)
    .filter((target) => !target.endsWith('.json'))
    .map((target) => [target, target.replace(BUILD_FOLDER, 'src/'), target.replace(BUILD_FOLDER, 'source/')])
    .map((places) => places.flatMap((place) => scriptPaths(join(dirname(manifestPath), place))))
}

function targetsIn(text: string): string[] {
  const strings = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings)
  try {
    const { exports, main, module } = manifestSchema.parse(JSON.parse(text.trim()))
    return strings(exports ?? [main, module])
  } catch {
    return []
  }
}
