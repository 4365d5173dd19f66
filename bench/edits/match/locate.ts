import { Refusal, type Rung } from '../outcome.js'
import { oldSide, type Hunk, type HunkLine } from '../parse/section.js'
import { listSome } from '../../text/index.js'
import { insideAnchors, underAnchors } from './anchors.js'
import { BOM, type Document } from './document.js'
import { withoutGutter } from './gutter.js'

/** A hunk, perhaps repaired, and the index of the file's line at which its old text starts. */
export interface Placement {
  hunk: Hunk
  at: number
  repairs: Rung[]
  /** Only the header's line number tells this place from another. */
  byNumber: boolean
}

/** The one place that the hunk can mean. Throws a `Refusal` when there are several, or none. */
export function locate(document: Document, hunk: Hunk): Placement {
  const old = oldSide(hunk)
  if (old.length === 0) return locateInsertion(document, hunk)
  const stated = hunk.range && hunk.range.oldStart - 1
  const texts = old.map(({ text }) => text)
  if (stated !== undefined && !hunk.atEnd && isExact(document, old, stated))
    return placeByNumber(document, hunk, stated)
  const matches = document.find(texts)
  if (matches.length === 0) return locateRepaired(document, hunk)
  const candidates = narrow(document, hunk, matches)
  const exact = candidates.filter((at) => isExact(document, old, at))
  if (stated !== undefined && candidates.includes(stated) && exact.length === 0)
    return placeByNumber(document, hunk, stated)
  // A near match at the stated line and an exact match elsewhere are both plausible, so that is ambiguous.
  const best =
    exact.length === 0 || (stated !== undefined && candidates.includes(stated))
      ? candidates
      : withSameEndings(document, hunk, exact)
  const [at] = best
  if (at === undefined || best.length > 1) throw ambiguous(best, stated)
  return { hunk, at, repairs: [], byNumber: false }
}

/** A line number chooses among copies, unless the header also names a function that holds another of them. */
function placeByNumber(document: Document, hunk: Hunk, at: number): Placement {
  const named = [...(hunk.anchors ?? []), hunk.range?.heading ?? []].flat()
  const anyUnder = (places: number[]): boolean => insideAnchors(document, named, places, leadOf(hunk)).length > 0
  if (named.length > 0 && !anyUnder([at])) {
    const copies = document.find(oldSide(hunk).map(({ text }) => text))
    if (copies.length > 1 && anyUnder(copies)) throw ambiguous(copies, at)
  }
  return { hunk, at, repairs: [], byNumber: true }
}

function leadOf({ lines }: Hunk): number {
  const firstChange = lines.findIndex(({ sign }) => sign !== ' ')
  return Math.max(0, firstChange)
}

export function isExact(document: Document, old: readonly HunkLine[], at: number): boolean {
  if (at < 0 || at + old.length > document.length) return false
  return old.every(({ text }, offset) => {
    const line = document.text(at + offset)
    return text === line || (at + offset === 0 && document.bom && text === BOM + line)
  })
}

function withSameEndings(document: Document, hunk: Hunk, exact: number[]): number[] {
  if (exact.length === 1 || hunk.converted) return exact
  const old = oldSide(hunk)
  const same = exact.filter((at) => old.every(({ cr }, offset) => cr === document.cr(at + offset)))
  return same.length === 1 ? same : exact
}

function narrow(document: Document, hunk: Hunk, matches: number[]): number[] {
  const last = document.length - oldSide(hunk).length
  const placed = hunk.atEnd || hunk.unterminated ? matches.filter((at) => at === last) : matches
  if (placed.length === 0) {
    throw new Refusal(
      'no-match',
      'The hunk says that its old text ends the file, but more lines follow. Drop the end-of-file marker, or quote the last lines.',
    )
  }
  return hunk.anchors?.length ? underAnchors(document, hunk.anchors, placed, leadOf(hunk)) : placed
}

function locateRepaired(document: Document, hunk: Hunk): Placement {
  const numbered = withoutGutter(document, hunk)
  if (numbered) return { ...numbered, repairs: ['gutter'], byNumber: false }
  throw new Refusal(
    'no-match',
    `The old text is not in the file: ${firstDifference(document, oldSide(hunk))}. Copy whole lines from the file as it is now.`,
  )
}

function firstDifference(document: Document, old: readonly HunkLine[]): string {
  const absent = old.find(({ text }) => document.find([text]).length === 0)
  return absent
    ? `no line reads ${JSON.stringify(absent.text.slice(0, 120))}`
    : 'its lines do not follow one another there'
}

/** With no old text, only an empty file, the end-of-file marker or a sound header gives a place. */
function locateInsertion(document: Document, hunk: Hunk): Placement {
  const { range } = hunk
  if (document.length === 0 || (hunk.atEnd && !hunk.anchors?.length))
    return { hunk, at: document.length, repairs: [], byNumber: false }
  if (!range)
    throw new Refusal(
      'no-location',
      'A hunk only adds lines and does not say where. Put unchanged lines of the file around them.',
    )
  if (range.counted && range.oldStart > 0 && range.oldStart <= document.length)
    return { hunk, at: range.oldStart, repairs: [], byNumber: true }
  throw new Refusal(
    'wrong-numbers',
    'A hunk only adds lines, and its header does not place them. Put unchanged lines of the file around them.',
  )
}

export function ambiguous(matches: readonly number[], stated: number | undefined): Refusal {
  const where = `The old text fits ${matches.length} places (lines ${listSome(matches.map((at) => String(at + 1)))})`
  const cure = 'Quote more lines around the change, until only one place fits.'
  return stated === undefined
    ? new Refusal('ambiguous', `${where}. ${cure}`)
    : new Refusal('wrong-numbers', `${where}, and the line numbers do not settle which. ${cure}`)
}
