import type { Language, Parse } from '../../syntax/index.js'
import { regionAt, type Region } from './regions.js'

/** At the margin, after a blank line and a line that is no comment, attribute or decorator: a new top-level item. */
const ITEM_START = /^(?![@#]|\/[/*]| ?\*).+\n\n+(?=[A-Za-z@#/])/gm
const QUOTES: Partial<Record<Language, string[]>> = { python: ['"""', "'''"], rust: ['"'], java: ['"""'], cpp: [] }

/**
 * The region of each tag. Parsing is most of an inventory's time, so this first parses only the top-level items
 * around the tags, and parses the whole file when that leaves any doubt.
 */
export function regionsAt(parse: Parse, language: Language, source: string, offsets: number[]): (Region | null)[] {
  return (
    regionsInWindow(parse, language, source, offsets) ??
    parse(source, (tree) => offsets.map((offset) => regionAt(tree, offset)))
  )
}

function regionsInWindow(parse: Parse, language: Language, source: string, offsets: number[]): Region[] | null {
  const starts = [...source.matchAll(ITEM_START)].map(({ 0: before, index }) => index + before.length)
  const start = starts.findLast((at) => at <= (offsets[0] ?? 0)) ?? 0
  // One spare item after the last tag's shows that its region really ends.
  const [spare = source.length, end = source.length] = starts.filter((at) => at > (offsets.at(-1) ?? 0))
  if (spare === source.length || end - start > source.length * 0.8 || !isAllClosed(source.slice(0, start), language))
    return null
  const linesBefore = (offset: number): number => source.slice(0, offset).split('\n').length - 1
  const shift = linesBefore(start)
  const lastSure = linesBefore(spare) - shift
  const regions = parse(source.slice(start, end), (tree) =>
    tree.root.hasError ? [] : offsets.map((offset) => regionAt(tree, offset - start)),
  )
  // A region that spans the window is the whole file, or seems so only because the rest is out of sight.
  const sure = regions.flatMap((region) =>
    region && region.endLine <= lastSure
      ? [{ ...region, startLine: region.startLine + shift, endLine: region.endLine + shift }]
      : [],
  )
  return sure.length === offsets.length ? sure : null
}

/** Whether this text leaves no string, comment or bracket open, by counting alone. */
function isAllClosed(text: string, language: Language): boolean {
  const times = (mark: string): number => text.split(mark).length - 1
  return (
    (QUOTES[language] ?? ['`']).every((quote) => times(quote) % 2 === 0) &&
    text.lastIndexOf('/*') <= text.lastIndexOf('*/') &&
    times('{') === times('}') &&
    times('(') === times(')')
  )
}
