import { Refusal } from '../outcome.js'
import { indentOf, isBlank, newSide, oldSide, withoutTrailingSpace, type Hunk } from '../parse/section.js'
import type { Document } from './document.js'

const GUTTER = /^ {0,9}(\d{1,9})( {0,3}[|│:→]|\t)/

/** A line without its gutter; undefined when it has none. */
type Strip = (text: string) => string | undefined

/** Takes off the line numbers that a file viewer added, when every old line has one and the file agrees with them all. */
export function withoutGutter(document: Document, hunk: Hunk): { hunk: Hunk; at: number } | undefined {
  const old = oldSide(hunk)
  const [, first, separator] = GUTTER.exec(old[0]?.text ?? '') ?? []
  if (separator === undefined) return undefined
  const at = Number(first) - 1
  if (at < 0 || at + old.length > document.length) return undefined
  for (const pad of [' ', '']) {
    const strip: Strip = (text) => stripGutter(text, separator.slice(-1), pad)
    const agrees = old.every(({ text }, offset) => {
      const [sent, real] = [strip(text), withoutTrailingSpace(document.text(at + offset))]
      return numberOf(text) === at + offset + 1 && sent !== undefined && withoutTrailingSpace(sent) === real
    })
    if (!agrees) continue
    refuseNumbersOfContent(hunk, at, strip)
    refuseUnclearIndent(hunk, strip)
    return {
      at,
      hunk: { ...hunk, lines: hunk.lines.map((line) => ({ ...line, text: strip(line.text) ?? line.text })) },
    }
  }
  return undefined
}

function numberOf(text: string): number {
  return Number(GUTTER.exec(text)?.[1])
}

/** A new line may carry a gutter with no number in it, or with a made-up one such as `3a`. */
function stripGutter(text: string, separator: string, pad: string): string | undefined {
  const end = text.indexOf(separator)
  const label = text.slice(0, Math.max(0, end))
  const unnumbered = /^ {1,12}$|^ {0,9}\+ {0,3}$/.test(label) && separator !== '\t' && separator !== ':'
  if (!unnumbered && !/^ {0,9}\d{1,9}(?:[a-z+]|\.\d)? {0,3}$/.test(label)) return undefined
  const rest = text.slice(end + 1)
  return rest.startsWith(pad) ? rest.slice(pad.length) : rest
}

/**
 * Refuses when a number at the start of a new line may be content, and not a viewer's line number.
 *   `404: 'gone'` added at line 12: the number does not fit the place
 *   a table row, when the old rows start with numbers of their own
 *   A number before a bar need not fit: it may be the line's number after the reply's other edits.
 */
function refuseNumbersOfContent(hunk: Hunk, at: number, strip: Strip): void {
  const numberedTwice = (text: string): boolean => strip(strip(text) ?? '') !== undefined
  const ownNumbers = oldSide(hunk).some(({ text }) => numberedTwice(text))
  const misfit = (text: string): boolean =>
    /^ *\d+ *[:\t]/.test(text) && (numberOf(text) <= at || numberOf(text) > at + hunk.lines.length)
  const numbered = hunk.lines.filter(({ sign, text }) => sign === '+' && strip(text) !== undefined)
  if (numbered.some(({ text }) => misfit(text) || (ownNumbers && !numberedTwice(text)))) throw gutterRefusal()
}

/** A line with no gutter may still have been pushed right to line up with the lines that have one. */
function refuseUnclearIndent(hunk: Hunk, strip: Strip): void {
  const texts = newSide(hunk)
    .map(({ text }) => text)
    .filter((text) => !isBlank(text))
  const plain = texts.filter((text) => strip(text) === undefined)
  if (plain.length === texts.length) return
  const known = new Set(hunk.lines.flatMap(({ text }) => strip(text) ?? []).map(indentOf))
  if (plain.every((text) => known.has(indentOf(text)) && !/^ {0,9}\d/.test(text))) return
  throw gutterRefusal()
}

/** The old text is as in the file, but the new text is a numbered listing of the very same place. */
export function refuseGutterInNewText(hunk: Hunk, at: number): void {
  const barred = (text: string): boolean => /^ {0,9}\d{1,9} {0,3}[|│→]|^ {1,9}\d{1,9}\t/.test(text)
  const [old, added] = [oldSide(hunk), newSide(hunk)]
  if (old.length === 0 || added.length === 0 || old.some(({ text }) => barred(text))) return
  if (added.every(({ text }, offset) => barred(text) && numberOf(text) === at + offset + 1)) throw gutterRefusal()
}

function gutterRefusal(): Refusal {
  return new Refusal('malformed', 'Some lines carry line numbers and some do not. Leave the numbers out.')
}
