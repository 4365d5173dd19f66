import { diffLines } from '../diff/lines.js'
import { Refusal, type Rung } from '../outcome.js'
import { DIVIDER } from '../parse/search-replace.js'
import { hunkLine, isBlank, type ReplaceBlock, type Hunk, type HunkLine } from '../parse/section.js'
import { TextLines } from '../text-lines.js'
import type { Document } from './document.js'

const LONGEST_UNDERLINED_TITLE = 7

export interface Sides {
  search: string[]
  replace: string[]
}

/**
 * Splits a block into old and new text. A row of equals signs can also be content, such as a heading's underline. So
 * the divider is the first such row that the file does not have at that place. A second likely divider after it makes
 * the block ambiguous, unless the old text has a similar row.
 */
export function divide(block: ReplaceBlock, document: Document | undefined): Sides {
  const { body, dividers } = block
  let chosen = dividers.findIndex(({ likely }) => likely)
  for (let next = dividers[chosen + 1]; next; next = dividers[chosen + 1]) {
    document?.spend(next.at)
    if (!document?.find(body.slice(0, next.at)).length) break
    chosen++
  }
  const { at = 0, likely = false } = dividers[chosen] ?? {}
  const titlesOver = (some: ReplaceBlock['dividers']): string[] =>
    some.filter((divider) => divider.likely).map((divider) => body[divider.at - 1]?.trim() ?? '')
  const [quoted, rivals] = [titlesOver(dividers.slice(0, chosen)), titlesOver(dividers.slice(chosen + 1))]
  const explained =
    rivals.length <= quoted.length &&
    rivals.every((title, index) => title === quoted[index] || (isTitle(title) && isTitle(quoted[index] ?? '')))
  if (!likely || !explained) {
    throw new Refusal(
      'rival-dividers',
      `A block has more than one "${DIVIDER}" line, so its new text is unclear. Give each block one old text and one new text.`,
    )
  }
  if (document) refuseQuotedDivider(body, at, document)
  return { search: body.slice(0, at), replace: body.slice(at + 1) }
}

/**
 * Refuses a block whose "divider" is in the file too: the real divider may be missing, and this row may be an underline
 * or a merge conflict. For an exact `=======`, the line after it must also match the file.
 */
function refuseQuotedDivider(body: readonly string[], at: number, document: Document): void {
  const end = at + (body[at] === DIVIDER ? 2 : 1)
  if (at === 0 || end > body.length || document.find(body.slice(0, end)).length === 0) return
  throw new Refusal(
    'rival-dividers',
    `The row of equals signs in a block is also in the file there, so it may be old text. Quote that row, then put "${DIVIDER}" after all of the old text.`,
  )
}

function isTitle(line: string): boolean {
  return line.length <= LONGEST_UNDERLINED_TITLE && /^\p{L}[\p{L} ]*$/u.test(line)
}

/** A block as a hunk. Lines on both sides become context, so that the file's own bytes stay there. */
export function blockHunk(block: ReplaceBlock, sides: Sides, document: Document, raw: string, repairs: Rung[]): Hunk {
  const written = (from: Sides): Hunk => ({
    format: 'search-replace',
    lines: [...from.search.map((line) => hunkLine('-', line)), ...from.replace.map((line) => hunkLine('+', line))],
    raw,
    converted: block.converted,
  })
  const unpadded = withoutPadding(sides)
  const occurs = ({ search }: Sides): boolean => document.find(search).length > 0
  if (unpadded === sides || occurs(sides) || !occurs(unpadded)) return written(sides)
  repairs.push('markers')
  return written(unpadded)
}

/** Removes blank lines next to the markers, when the old and the new text have the same number of them. */
function withoutPadding(sides: Sides): Sides {
  const padding = (lines: string[]): [number, number] => [
    lines.findIndex((line) => !isBlank(line)),
    lines.length - 1 - lines.findLastIndex((line) => !isBlank(line)),
  ]
  const [[oldLead, oldTrail], [newLead, newTrail]] = [padding(sides.search), padding(sides.replace)]
  if (oldLead < 0 || oldLead !== newLead || oldTrail !== newTrail || oldLead + oldTrail === 0) return sides
  const trim = (lines: string[]): string[] => lines.slice(oldLead, lines.length - oldTrail)
  return { search: trim(sides.search), replace: trim(sides.replace) }
}

/** Turns what is both removed and added into context. */
export function withSharedLinesKept(hunk: Hunk): Hunk {
  const [removed, added] = [
    hunk.lines.filter(({ sign }) => sign === '-'),
    hunk.lines.filter(({ sign }) => sign === '+'),
  ]
  const texts = (some: HunkLine[]): TextLines => new TextLines(some.map(({ text }) => `${text}\n`).join(''))
  const end = { oldStart: removed.length, oldEnd: removed.length, newStart: 0, newEnd: 0 }
  let at = 0
  const lines = [...diffLines(texts(removed), texts(added)), end].flatMap((span) => {
    const kept = removed.slice(at, span.oldStart).map((line): HunkLine => ({ ...line, sign: ' ' }))
    at = span.oldEnd
    return [...kept, ...removed.slice(span.oldStart, span.oldEnd), ...added.slice(span.newStart, span.newEnd)]
  })
  return { ...hunk, lines }
}
