import { compareText, count, groupBy } from '../text/index.js'
import type { CodeSymbol } from './symbols.js'

const SYMBOLS_SHOWN = 15
const FILES_SHOWN = 150
const NAME_MATCH = 3
const PATH_MATCH = 1.5

const FILLER = new Set(
  'and any are but can don for from has have how its just like make not now please src that the them then this was what when with you'.split(
    ' ',
  ),
)

/** The file tree, and the symbols that matter most to the repository and to this request. */
export function renderRepoMap(paths: readonly string[], symbols: readonly CodeSymbol[], request: string): string {
  const lines = rankSymbols(symbols, request)
    .slice(0, SYMBOLS_SHOWN)
    .map(({ path, line, signature }) => `${path}:${line}  ${signature}`)
  const sections = [`Files:\n${renderTree(paths)}`]
  if (lines.length > 0) sections.push(`Main symbols, most relevant first:\n${lines.join('\n')}`)
  return sections.join('\n\n')
}

function rankSymbols(symbols: readonly CodeSymbol[], request: string): CodeSymbol[] {
  const asked = stemsOf(request)
  const overlap = (text: string): number => [...stemsOf(text)].filter((stem) => asked.has(stem)).length
  const scoreOf = ({ name, path, references }: CodeSymbol): number =>
    Math.log1p(references) + NAME_MATCH * overlap(name) + PATH_MATCH * overlap(path)
  return symbols
    .map((symbol) => ({ symbol, score: scoreOf(symbol) }))
    .toSorted((a, b) => b.score - a.score || compareText(a.symbol.path, b.symbol.path) || a.symbol.line - b.symbol.line)
    .map(({ symbol }) => symbol)
}

/** Splits camelCase and snake_case, and drops endings, so that "exporting" meets `exportImage`. */
function stemsOf(text: string): Set<string> {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/\p{L}{3,}/gu) ?? []
  return new Set(
    words.filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=.{3})(?:ing|ed|ers?|es|s|e)$/u, '')),
  )
}

/** Every path, or in a large repository its folders, as deep as fit. */
export function renderTree(paths: readonly string[]): string {
  let lines = [...paths]
  const deepest = paths.reduce((most, path) => Math.max(most, path.split('/').length), 0)
  for (let depth = deepest - 1; depth >= 1 && lines.length > FILES_SHOWN; depth--) lines = foldedAt(paths, depth)
  const more = lines.length > FILES_SHOWN ? [`…and ${lines.length - FILES_SHOWN} more`] : []
  return [...lines.slice(0, FILES_SHOWN), ...more].join('\n')
}

function foldedAt(paths: readonly string[], depth: number): string[] {
  const groups = groupBy(paths, (path) => path.split('/').slice(0, depth).join('/'))
  return [...groups].map(([head, inside]) => (inside[0] === head ? head : `${head}/ (${count(inside.length, 'file')})`))
}
