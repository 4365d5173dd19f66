import { dirname, join, resolve } from 'node:path'
import { transform } from 'sucrase'
import { kindOf, readText } from '../files/index.js'
import { scriptPaths } from '../project/index.js'
import { isInside } from '../workspace/index.js'

/** A file as CommonJS, with the project files that its imports lead to. */
export interface Module {
  path: string
  code: string
  links: Record<string, string>
}

const MOST_MODULES = 1000
const LOST_EXPORT = /(; exports\.([\w$]+) = \2)\s*,/g

/** Node 20 runs neither TypeScript nor a module's private functions, so both become plain function bodies. */
export function toCommonJs(source: string, path: string): string {
  if (path.endsWith('.json')) return `module.exports = ${source}`
  const transforms = /\.[cm]?ts$/.test(path)
    ? (['typescript', 'imports'] as const)
    : (['typescript', 'jsx', 'imports'] as const)
  const { code } = transform(source.replace(/^#!.*/, ''), {
    transforms: [...transforms],
    disableESTransforms: true,
    production: true,
  })
  // Of `export const a = 1, b = 2`, sucrase declares and exports only the first name. Each pass mends one more.
  const mended = code.replace(LOST_EXPORT, (whole, head: string) =>
    source.includes(whole) ? whole : `${head}; export var `,
  )
  return mended !== code ? toCommonJs(mended, path) : code.replaceAll('import.meta', '({})')
}

/**
 * The entry and the project files that it imports, by path. An unreadable file is left out, and the runner treats it as
 * missing. They are added to `modules`, which may hold those of other entries.
 */
export function bundle(
  root: string,
  entry: string,
  source: string,
  modules: Record<string, Module> = {},
): Record<string, Module> {
  const add = (path: string, text: string): void => {
    const module: Module = { path, code: toCommonJs(text, path), links: {} }
    modules[path] = module
    for (const [, name = ''] of module.code.matchAll(/\brequire\(['"]([^'"\n]{1,300})['"]\)/g)) {
      const linked = locate(name, path, root)
      if (linked === undefined || (!modules[linked] && Object.keys(modules).length >= MOST_MODULES)) continue
      try {
        if (!modules[linked]) add(linked, readText(linked, { what: 'source file' }))
        module.links[name] = linked
      } catch {
        continue
      }
    }
  }
  add(entry, source)
  return modules
}

function locate(name: string, from: string, root: string): string | undefined {
  const aliased = /^[@~]\//.test(name) ? [join(root, 'src', name.slice(2)), join(root, name.slice(2))] : []
  const bases = name.startsWith('.') ? [resolve(dirname(from), name)] : aliased
  return bases
    .flatMap(filesNamedBy)
    .find((path) => (isInside(root, path) || !isInside(root, from)) && kindOf(path) === 'file')
}

/** As in Node, a JSON file comes before a folder's index. */
function filesNamedBy(base: string): string[] {
  const paths = scriptPaths(base)
  return [...paths.filter((path) => dirname(path) !== base), `${base}.json`, ...paths]
}
