import { Refusal, type Rung } from '../outcome.js'
import { newSide, oldSide, type Hunk, type HunkLine } from '../parse/section.js'
import { withSharedLinesKept } from './block.js'
import { BOM, type Document } from './document.js'
import { refuseGutterInNewText } from './gutter.js'
import { fitIndent } from './indent.js'
import { isExact, type Placement } from './locate.js'
import { refusePlaceholder } from './placeholder.js'

export type Line = Pick<HunkLine, 'text' | 'cr'>

/** The lines that take the place of the file's lines from `at` to `end`. */
export interface Rewrite {
  at: number
  end: number
  lines: Line[]
  /** Set when the hunk says whether the file is to end in a line feed. */
  terminated: boolean | undefined
  /** Its last lines go, and nothing takes their place. */
  endsWithRemoval: boolean
  dropsBom: boolean
  repairs: Rung[]
}

export function rewrite(document: Document, placement: Placement, path: string): Rewrite {
  const { at } = placement
  const repairs = new Set(placement.repairs)
  refuseGutterInNewText(placement.hunk, at)
  const { hunk, dropsBom } = apartFromBom(document, placement, repairs)
  const signed = hunk.format === 'search-replace' ? withSharedLinesKept(hunk) : hunk
  const old = oldSide(signed)
  const end = at + old.length
  refuseMisreadEdge(document, signed, at)
  const exact = isExact(document, old, at)
  const { lines, rung } = exact ? { lines: signed.lines } : fitIndent(document, signed, at)
  refusePlaceholder(lines, path)
  if (rung) repairs.add(rung)
  if (!exact && old.some(({ text }, offset) => differsAtEnd(text, document.text(at + offset))))
    repairs.add('trailing-space')
  const terminated = finalNewline(document, signed, end, repairs)
  const endsWithRemoval = lines.at(-1)?.sign === '-' && lines.findLast(({ sign }) => sign !== '-')?.sign !== '+'
  return {
    at,
    end,
    lines: withEndings(document, { ...signed, lines }, at, repairs),
    terminated,
    endsWithRemoval,
    dropsBom,
    repairs: [...repairs],
  }
}

function differsAtEnd(sent: string, real: string): boolean {
  if (sent === real) return false
  return sent.trim() === '' || sent.trimStart() !== real.trimStart()
}

/** The BOM belongs to the file, not to its first line. Only a diff that quotes it and leaves it out again removes it. */
function apartFromBom(
  document: Document,
  { hunk, at }: Placement,
  repairs: Set<Rung>,
): { hunk: Hunk; dropsBom: boolean } {
  const marked = (line: HunkLine | undefined): boolean => line?.text.startsWith(BOM) ?? false
  const [first] = oldSide(hunk)
  const quoted = marked(first) && !document.text(at).startsWith(BOM)
  if (at > 0 || !(document.bom || quoted)) return { hunk, dropsBom: false }
  if (first && quoted !== document.bom) repairs.add('bom')
  const lines = hunk.lines.map((line) => (marked(line) ? { ...line, text: line.text.slice(1) } : line))
  return { hunk: { ...hunk, lines }, dropsBom: quoted && hunk.format === 'udiff' && !newSide(hunk).some(marked) }
}

/**
 * Refuses a hunk whose first or last line may be context without its leading space.
 *   The file's own line `+1` would be read as adding `1`, and its own code fence as the end of the diff.
 */
function refuseMisreadEdge(document: Document, hunk: Hunk, at: number): void {
  if (hunk.format === 'search-replace' || hunk.range?.counted) return
  const end = at + oldSide(hunk).length
  const isLine = (line: HunkLine | undefined, index: number): boolean =>
    line?.sign === '+' && document.text(index) === `+${line.text}`
  const fence = hunk.endedBy !== undefined && document.text(end).startsWith(hunk.endedBy)
  if (!fence && !isLine(hunk.lines[0], at - 1) && !isLine(hunk.lines.at(-1), end)) return
  throw new Refusal(
    'malformed',
    'A line at the edge of a hunk may be context that has no sign. Start every context line with a space.',
  )
}

function finalNewline(document: Document, hunk: Hunk, end: number, repairs: Set<Rung>): boolean | undefined {
  const { unterminated } = hunk
  if (!unterminated) {
    if (hunk.format === 'udiff' && end === document.length && !document.terminated) repairs.add('line-endings')
    return undefined
  }
  if (end === document.length && unterminated.old === !document.terminated) return !unterminated.new
  if (end !== document.length || !unterminated.new) {
    throw new Refusal('no-match', 'The "\\ No newline at end of file" line does not agree with the file. Drop it.')
  }
  repairs.add('line-endings')
  return undefined
}

/** New lines end as the lines around them do. Only a diff whose old lines have the file's own endings may set others. */
function withEndings(document: Document, hunk: Hunk, at: number, repairs: Set<Rung>): Line[] {
  const old = oldSide(hunk)
  const ended = old.filter((_, offset) => document.isTerminated(at + offset))
  const agrees = ended.every(({ cr }, offset) => cr === document.cr(at + offset))
  if (!agrees) repairs.add('line-endings')
  const witnessed = ended.length > 0 || (hunk.unterminated !== undefined && document.length <= 1)
  const literal = hunk.format === 'udiff' && agrees && witnessed && !hunk.converted && isExact(document, old, at)
  const uniform = old.length > 0 && old.every((_, offset) => document.cr(at + offset) === document.cr(at))
  const usual = uniform ? document.cr(at) : document.mostlyCr()
  const lines: Line[] = []
  let [index, cr] = [at, usual]
  for (const line of hunk.lines) {
    if (line.sign === '+') {
      const own = literal || document.length === 0 ? line.cr : cr
      if (own !== line.cr && !hunk.unterminated?.new) repairs.add('line-endings')
      lines.push({ text: line.text, cr: own })
      continue
    }
    if (line.sign === ' ') lines.push({ text: document.text(index), cr: document.cr(index) })
    cr = line.sign === '-' ? document.cr(index) : usual
    index++
  }
  return lines
}
