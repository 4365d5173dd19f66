import { dirname, join } from 'node:path'

const JS_SPECIFIER = /\b(?:from|import|require)[ \t]{0,8}\(?[ \t]{0,8}['"`]([^'"`\n]{1,300})['"`]/g
const PYTHON_FROM = /^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]+(\([^)]{0,4000}|.*)/gm
const PYTHON_IMPORT = /^[ \t]*import[ \t]+(.+)/gm
const PYTHON_CALL = /\b(?:import_module|__import__)\(\s{0,80}['"]([\w.]{1,300})['"]/g
const JS_EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts']

/** The modules that a file seems to import. It reads text, not syntax, so it may name too many. */
export function specifiersIn(path: string, text: string): string[] {
  if (!path.endsWith('.py')) return [...text.matchAll(JS_SPECIFIER)].map(([, specifier = '']) => specifier)
  const firstWords = (list: string): string[] => list.split(',').flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? [])
  return [
    ...[...text.matchAll(PYTHON_IMPORT)].flatMap(([, list = '']) => firstWords(list)),
    ...[...text.matchAll(PYTHON_CALL)].map(([, module = '']) => module),
    ...[...text.matchAll(PYTHON_FROM)].flatMap(([, module = '', list = '']) => [
      module,
      ...firstWords(list).map((name) => submoduleOf(module, name)),
    ]),
  ]
}

function submoduleOf(module: string, name: string): string {
  return module.endsWith('.') ? `${module}${name}` : `${module}.${name}`
}

/** The paths in the tree that an import in the file `from` could mean, the likeliest first. */
export function pathsFor(from: string, specifier: string): string[] {
  if (from.endsWith('.py')) return pythonPaths(from, specifier)
  return scriptPaths(specifier.startsWith('.') ? join(dirname(from), specifier) : join('node_modules', specifier))
}

/** TypeScript writes `./a.js` for `a.ts`, and CommonJS leaves the extension out. */
export function scriptPaths(path: string): string[] {
  const stem = path.replace(/(?:\.d)?\.[cm]?[jt]sx?$/, '')
  return [
    path,
    ...JS_EXTENSIONS.map((extension) => `${stem}${extension}`),
    ...JS_EXTENSIONS.map((extension) => join(path, `index${extension}`)),
  ]
}

function pythonPaths(from: string, specifier: string): string[] {
  const name = specifier.replace(/^\.+/, '')
  const dots = specifier.length - name.length
  const folders = from.split('/').slice(0, -1)
  const roots =
    dots > 0
      ? [join(dirname(from), '../'.repeat(dots - 1))]
      : ['.', ...folders.map((_, index) => folders.slice(0, index + 1).join('/'))]
  return roots.flatMap((root) => {
    const path = join(root, ...name.split('.'))
    return [join(path, '__init__.py'), ...(name === '' ? [] : [`${path}.py`])]
  })
}
