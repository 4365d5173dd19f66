import { citationsIn, type Citation } from '../../project/index.js'

export interface Tag {
  /** Where `@spec` stands in the source. */
  offset: number
  citations: Citation[]
}

const TAG = /(?<![\w@])@specs?\b:?/g
const COMMENT_LEAD = /^\s*(?:\/\/[/!]?|#+|--|;+|\*(?!\/)|%+|'|REM\b)?\s*/
const WRAPS = /(?:,|\bthrough|\band)$/
const LONGEST_LINE = 4000

/**
 * Every `@spec` that cites something. Tags that share a comment's line, or are stacked on like lines, are one. Whether it stands in a
 * comment is for the caller to say.
 */
export function tagsIn(source: string): Tag[] {
  const tags: Tag[] = []
  let previous = { lineEnd: -2, lead: '' }
  for (const { 0: tag, index } of source.matchAll(TAG)) {
    const citations = citationsIn(listFrom(source, index + tag.length))
    if (citations.length === 0) continue
    if (index < previous.lineEnd && !/[\w'"`]/.test(previous.lead)) {
      tags.at(-1)?.citations.push(...citations)
      continue
    }
    const lineStart = source.lastIndexOf('\n', index) + 1
    const lead = source.slice(lineStart, index)
    if (lineStart === previous.lineEnd + 1 && lead === previous.lead && !/\w/.test(lead))
      tags.at(-1)?.citations.push(...citations)
    else tags.push({ offset: index, citations })
    const lineEnd = source.indexOf('\n', index)
    previous = { lineEnd: lineEnd < 0 ? source.length : lineEnd, lead }
  }
  return tags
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
