import { citationsIn, type Citation } from './ids.js'

export interface Tag {
  /** Where `@spec` stands in the source. */
  offset: number
  citations: Citation[]
}

const TAG = /(?<![\w@])@specs?\b:?/g
const COMMENT_LEAD = /^\s*(?:\/\/[/!]?|#+|--|;+|\*(?!\/)|%+|'|REM\b)?\s*/
const WRAPS = /(?:,|\bthrough|\band)$/
const LONGEST_LINE = 4000

/** Every `@spec` that cites something. Whether it stands in a comment is for the caller to say. */
export function tagsIn(source: string): Tag[] {
  return [...source.matchAll(TAG)].flatMap(({ 0: tag, index }) => {
    const citations = citationsIn(listFrom(source, index + tag.length))
    return citations.length > 0 ? [{ offset: index, citations }] : []
  })
}

/** The rest of the line, and the next lines for as long as the list wraps. */
function listFrom(source: string, start: number): string {
  const lines: string[] = []
  let from = start
  do {
    const [line = ''] = source.slice(from, from + LONGEST_LINE).split('\n', 1)
    if (lines.length > 0 && line.includes('@spec')) break
    lines.push((lines.length > 0 ? line.replace(COMMENT_LEAD, '') : line).trim())
    from += line.length + 1
  } while (from < source.length && (WRAPS.test(lines.at(-1) ?? '') || (lines.length === 1 && lines[0] === '')))
  return lines.join(' ')
}
