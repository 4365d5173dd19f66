import type { Language, Parse } from '../../syntax/index.js'
import { regionAt, type Region } from './regions.js'

/** At the margin, after a blank line and a line that is no comment, attribute or decorator: a new top-level item. */
const ITEM_START = /^(?![@#]|\/[/*]| ?\*).+\n\n+(?=[A-Za-z@#/])/gm
/** An item that may belong to the one before it, or whose first line does not tell. */
const MAY_CONTINUE = /^(?:[@#/]|(?:impl|unsafe|else|elif|except|finally|catch|while|where|as|in|instanceof)\b)/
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

function regionsInWindow(parse: Parse, language: Language, file: string, offsets: number[]): Region[] | null {
  // The added blank line ends every window. A region includes that line only when it spans the whole window.
  const source = `${file}\n\n`
  const starts = [...source.matchAll(ITEM_START)].map(({ 0: before, index }) => index + before.length)
  const start = starts.findLast((at) => at <= (offsets[0] ?? 0)) ?? 0
  const [next = source.length, afterNext = source.length] = starts.filter((at) => at > (offsets.at(-1) ?? 0))
  // If it is unclear where the last tagged item ends, parse one more item to find out.
  const end = endsItem(source, next, language) ? next : afterNext
  if (end - start > source.length * 0.8 || !isAllClosed(source.slice(0, start), language)) return null
  const shift = timesIn(source.slice(0, start), '\n')
  const blankLine = timesIn(source.slice(start, next), '\n')
  const regions = parse(source.slice(start, end), (tree) =>
    tree.root.hasError ? [] : offsets.map((offset) => regionAt(tree, offset - start)),
  )
  // A region that spans the window may really go on outside it, so it is not trusted.
  const sure = regions.flatMap((region) =>
    region && region.endLine < blankLine
      ? [{ ...region, startLine: region.startLine + shift, endLine: region.endLine + shift }]
      : [],
  )
  return sure.length === offsets.length ? sure : null
}

function endsItem(source: string, offset: number, language: Language): boolean {
  const closed = language === 'python' || /\}\)?;?\n+$/.test(source.slice(Math.max(0, offset - 8), offset))
  return closed && !MAY_CONTINUE.test(source.slice(offset, offset + 12))
}

function timesIn(text: string, mark: string): number {
  let times = 0
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + mark.length)) times++
  return times
}

/** Whether this text leaves no string, comment or bracket open, by counting alone. */
function isAllClosed(text: string, language: Language): boolean {
  const times = (mark: string): number => timesIn(text, mark)
  return (
    (QUOTES[language] ?? ['`']).every((quote) => times(quote) % 2 === 0) &&
    text.lastIndexOf('/*') <= text.lastIndexOf('*/') &&
    times('{') === times('}') &&
    times('(') === times(')')
  )
}
