import { dirname, join } from 'node:path'
import { foldersAbove } from '../../tree.js'

const FROM = /^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]+(\([^)]{0,4000}|.*)/gm
const IMPORT = /^[ \t]*import[ \t]+(.+)/gm
const CALL = /\b(?:import_module|__import__)\(\s{0,80}['"]([\w.]{1,300})['"]/g

export function specifiersIn(text: string): string[] {
  const firstWords = (list: string): string[] => list.split(',').flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? [])
  return [
    ...[...text.matchAll(IMPORT)].flatMap(([, list = '']) => firstWords(list)),
    ...[...text.matchAll(CALL)].map(([, module = '']) => module),
    ...[...text.matchAll(FROM)].flatMap(([, module = '', list = '']) => [
      module,
      ...firstWords(list).map((name) => (module.endsWith('.') ? `${module}${name}` : `${module}.${name}`)),
    ]),
  ]
}

export function pathsFor(from: string, specifier: string): string[] {
  const name = specifier.replace(/^\.+/, '')
  const dots = specifier.length - name.length
  const roots = dots > 0 ? [join(dirname(from), '../'.repeat(dots - 1))] : foldersAbove(from)
  return roots.flatMap((root) => {
    const path = join(root, ...name.split('.'))
    return [join(path, '__init__.py'), ...(name === '' ? [] : [`${path}.py`])]
  })
}
