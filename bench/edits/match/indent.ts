import { Refusal, type Rung } from '../outcome.js'
import { indentOf, isBlank, newSide, oldSide, type Hunk, type HunkLine } from '../parse/section.js'
import type { Document } from './document.js'
import type { Placement } from './locate.js'

/** The indent of one old line, in the reply and in the file. */
interface Pair {
  sent: string
  real: string
  context: boolean
}

/** Turns an indent of the reply into the file's; undefined when the evidence does not reach that far. */
type Mapping = (sent: string) => string | undefined

const USUAL_TAB_WIDTH = 4
const LINES_SAMPLED = 200
const OPENS_BODY = /(?:[:{([>,=\\]|\b(?:do|then|else))$/

/** The hunk with its added lines indented as the file would have them, and the rung that this took. */
export function fitIndent(document: Document, hunk: Hunk, at: number): { lines: HunkLine[]; rung?: Rung } {
  const pairs = hunk.lines
    .filter(({ sign }) => sign !== '+')
    .flatMap(({ sign, text }, offset): Pair[] =>
      isBlank(text)
        ? []
        : [{ sent: indentOf(text), real: indentOf(document.text(at + offset)), context: sign === ' ' }],
    )
  if (pairs.every(({ sent, real }) => sent === real)) return { lines: hunk.lines }
  const added = hunk.lines.filter(({ sign, text }) => sign === '+' && !isBlank(text)).map(({ text }) => indentOf(text))
  if (hunk.format !== 'search-replace' && lostPrefixes(pairs, added))
    return { lines: hunk.lines, rung: 'context-prefix' }
  if (hunk.format !== 'search-replace') refuseLostPrefixesUnderShift(pairs, added)
  const unit = fileUnit(document, at)
  const sent = [...pairs.map((pair) => pair.sent), ...added].filter((indent) => indent.length > 1 || indent === '\t')
  const otherStyle = unit !== undefined && sent.some((indent) => indent.startsWith('\t') !== (unit === '\t'))
  const mapping = otherStyle ? acrossStyles(pairs, sent, unit) : uniformShift(pairs, sent, unit)
  refuseAbsoluteIndent(hunk, pairs)
  refuseFlattened(hunk)
  const lines = hunk.lines.map((line) => {
    if (line.sign !== '+') return line
    if (isBlank(line.text)) return { ...line, text: '' }
    const indent = mapping(indentOf(line.text))
    if (indent === undefined) throw unclear()
    return { ...line, text: indent + line.text.slice(indentOf(line.text).length) }
  })
  return { lines, rung: otherStyle ? 'tabs' : 'indent' }
}

/**
 * Whether the context lines only lack their sign. The parser then took one space of their indent for the sign, and the
 * added lines need no change.
 *   file: `····x = 1`   reply: `····x = 1`   parsed: sign `·`, text `···x = 1`
 */
function lostPrefixes(pairs: readonly Pair[], added: readonly string[]): boolean {
  if (!pairs.every(({ sent, real, context }) => sent === real || (context && real === ` ${sent}`))) return false
  const [short, whole] = [new Set(pairs.map(({ sent }) => sent)), new Set(pairs.map(({ real }) => real))]
  if (added.some((indent) => short.has(indent) && !whole.has(indent))) throw unclear()
  return true
}

/**
 * Refuses a hunk whose context has an odd indent while its added lines have an even one. The context has probably lost
 * its sign and been shifted too, and the two faults cannot be told apart.
 */
function refuseLostPrefixesUnderShift(pairs: readonly Pair[], added: readonly string[]): void {
  const odd = (indent: string): boolean => indent.startsWith(' ') && indent.length % 2 === 1
  const suspect =
    pairs.every(({ context, sent }) => context || sent === '') &&
    pairs.some(({ sent, real }) => odd(sent) && !real.endsWith('\t ') && !odd(real))
  if (suspect && added.some((indent) => !odd(indent))) throw unclear()
}

function uniformShift(pairs: readonly Pair[], sentIndents: readonly string[], unit: string | undefined): Mapping {
  const { sent, real } = pairs[0] ?? { sent: '', real: '' }
  const gained = real.endsWith(sent) ? real.slice(0, real.length - sent.length) : ''
  const lost = sent.endsWith(real) ? sent.slice(0, sent.length - real.length) : ''
  const shift: Mapping = (indent) => (indent.startsWith(lost) ? gained + indent.slice(lost.length) : undefined)
  if (!pairs.every((pair) => shift(pair.sent) === pair.real)) throw unclear()
  // A reply that indents by 2 in a file that indents by 4 is scaled, not shifted. At one depth both look the same (2 →
  // 4), but one level deeper they differ (4 → 8, or 4 → 6).
  const step = commonStep(sentIndents)
  const rescaled =
    unit?.startsWith(' ') &&
    pairs.every((pair) => pair.sent !== '' && pair.sent.length * unit.length === pair.real.length * step)
  return rescaled ? seenIn(pairs) : shift
}

/**
 * Converts tabs to spaces, or spaces to tabs. It tries each likely tab width, and gives an indent only where all the
 * widths that fit agree.
 */
function acrossStyles(pairs: readonly Pair[], sentIndents: readonly string[], unit: string): Mapping {
  const toTabs = unit === '\t'
  const widths = [2, 3, 4, 8]
  const unshifted = widths.filter((width) => byLevels(pairs, width, toTabs)?.shift === 0)
  const own = toTabs ? commonStep(sentIndents.filter((indent) => indent.startsWith(' '))) : unit.length
  const usual = own % USUAL_TAB_WIDTH === 0 ? [USUAL_TAB_WIDTH] : []
  const plain = usual.length > 0 && unshifted.includes(USUAL_TAB_WIDTH)
  const chosen = plain ? usual : [own, ...usual, ...(unshifted.length === 1 ? unshifted : [])]
  const readings = chosen.flatMap((width) => (width > 1 && byLevels(pairs, width, toTabs)) || [])
  if (readings.length === 0) throw unclear()
  const seen = seenIn(pairs)
  // One depth of spaces cannot show both how wide a level is and how far the reply is shifted.
  const depths = new Set(pairs.map(({ real }) => real).filter((real) => real !== ''))
  if (!toTabs && depths.size === 1 && !seen('') && readings.some(({ shift }) => shift !== 0)) return seen
  return (indent) => {
    const results = new Set(readings.map(({ mapping }) => mapping(indent)))
    return seen(indent) ?? (results.size === 1 ? [...results][0] : undefined)
  }
}

function byLevels(
  pairs: readonly Pair[],
  width: number,
  toTabs: boolean,
): { shift: number; mapping: Mapping } | undefined {
  const columns = (indent: string): number => indent.replaceAll('\t', ' '.repeat(width)).length
  const [shift = 0, ...others] = pairs.map(({ sent, real }) => columns(real) - columns(sent))
  if (shift % width !== 0 || others.some((other) => other !== shift)) return undefined
  const mapping: Mapping = (indent) => {
    const column = columns(indent) + shift
    if (column < 0) return undefined
    if (!toTabs) return ' '.repeat(column)
    // One space after the tabs lines up the star of a block comment.
    return column % width > 1 ? undefined : '\t'.repeat(Math.floor(column / width)) + ' '.repeat(column % width)
  }
  return { shift, mapping }
}

function seenIn(pairs: readonly Pair[]): Mapping {
  const seen = new Map(pairs.map(({ sent, real }) => [sent, real]))
  return (indent) => seen.get(indent)
}

/** One level of indent near `at`: a tab, or some spaces. */
function fileUnit(document: Document, at: number): string | undefined {
  const nearby = (from: number, to: number): string[] =>
    document
      .texts(from, to)
      .filter((line) => !isBlank(line))
      .map(indentOf)
      .filter((indent) => indent !== '' && indent !== ' ')
  const indents = nearby(at - LINES_SAMPLED, at + LINES_SAMPLED)
  const style = nearby(at, at + LINES_SAMPLED)[0] ?? indents.at(-1)
  if (style === undefined) return undefined
  return style.startsWith('\t') ? '\t' : ' '.repeat(commonStep(indents.filter((indent) => !indent.includes('\t'))) || 1)
}

/** The widest step that all these indents are multiples of, give or take the space before a comment's star. */
function commonStep(indents: readonly string[]): number {
  const widths = indents.map(({ length }) => length)
  return (
    [8, 4, 3, 2].find(
      (step) => widths.some((width) => width >= step) && widths.every((width) => width % step <= (step === 3 ? 0 : 1)),
    ) ?? 0
  )
}

/**
 * Refuses a hunk whose new lines may already have the file's indent, while its old text lost it. Shifting would indent
 * them twice. A deeper new line is accepted only when the line above it opens a body.
 *   file: `····a()`   old text: `a()`   new text: `a()`, `····b()`   → refused
 */
function refuseAbsoluteIndent(hunk: Hunk, pairs: readonly Pair[]): void {
  const sentIndents = new Set(pairs.map(({ sent }) => sent))
  const real = pairs[0]?.real ?? ''
  const lines = hunk.lines.filter(({ sign, text }) => sign !== '-' && !isBlank(text))
  const index = lines.findIndex(({ text }) => !sentIndents.has(indentOf(text)))
  const [above, indent] = [lines[index - 1]?.text, indentOf(lines[index]?.text ?? '')]
  if (index < 0 || !(above === undefined ? indent === real : real !== '' && indent.startsWith(real))) return
  if (above === undefined) throw unclear()
  const step = indent.length - indentOf(above).length
  const nested = OPENS_BODY.test(endOfCode(above)) && (sentIndents.size > 1 || step <= real.length)
  if (step > 0 && !nested) throw unclear()
}

/**
 * Refuses a hunk that lost all of its indentation, since no single shift restores it.
 *   `if x:` followed by an unindented `y()` → refused
 */
function refuseFlattened(hunk: Hunk): void {
  if (hunk.lines.some(({ text }) => !isBlank(text) && indentOf(text) !== '')) return
  const lines = newSide(hunk).filter(({ text }) => !isBlank(text))
  const flat = lines.slice(1).some((line, index) => {
    const above = lines[index]
    const fresh = line.sign === '+' || above?.sign === '+'
    return fresh && /^[^#/*].*[:{]$/.test(above?.text ?? '') && !/^(?:\}|case |default:|- )/.test(line.text)
  })
  if (flat) throw unclear()
}

function endOfCode(line: string): string {
  const comment = line.search(/ (?:#|\/\/) /)
  return (comment < 0 ? line : line.slice(0, comment)).trimEnd().slice(-8)
}

/**
 * Other hunks showed that this reply's indent is wrong. Refuses a hunk that adds lines, when its old text gives no way
 * to check their indent.
 */
export function refuseUnprovenIndent(document: Document, { hunk, at }: Placement, proven: readonly Rung[]): void {
  const indents = (lines: HunkLine[]): string[] =>
    lines.filter(({ text }) => !isBlank(text)).map(({ text }) => indentOf(text))
  const [old, added] = [indents(oldSide(hunk)), indents(hunk.lines.filter(({ sign }) => sign === '+'))]
  if (old.length === 0 && added.length > 0) throw unclear()
  if (!proven.includes('tabs') || old.some((indent) => indent !== '')) return
  const tabs = fileUnit(document, at) === '\t'
  const shifted = oldSide(hunk).some(
    ({ text }, offset) => !isBlank(text) && indentOf(document.text(at + offset)) !== '',
  )
  if (!shifted && added.some((indent) => indent !== '' && indent.startsWith('\t') !== tabs)) throw unclear()
}

function unclear(): Refusal {
  return new Refusal(
    'no-match',
    'The indentation differs from the file, and not by one plain shift, so the place of the new lines is unclear. Indent every line as the file does.',
  )
}
