import { Refusal, type Rung } from '../outcome.js'
import { hunkLine, newSide, oldSide, type Hunk, type HunkLine } from './section.js'

export interface HunkHeader {
  oldStart: number
  oldCount: number
  newStart: number
  newCount: number
  heading: string | undefined
}

export function parseRanges(line: string): HunkHeader | undefined {
  const [ranges = '', oldStart, oldCount = '1', newStart, newCount = '1'] =
    /^@@ ?-(\d{1,15})(?:, ?(\d{1,15}))? \+(\d{1,15})(?:, ?(\d{1,15}))?(?: ?@@| *\r?$)/.exec(line) ?? []
  if (oldStart === undefined) return undefined
  return {
    oldStart: Number(oldStart),
    oldCount: Number(oldCount),
    newStart: Number(newStart),
    newCount: Number(newCount),
    heading: line.slice(ranges.length).trim() || undefined,
  }
}

export function rangeOf({ oldStart, newStart, heading }: HunkHeader, counted: boolean): NonNullable<Hunk['range']> {
  return { oldStart, newStart, counted, heading }
}

/** The line of the file that `@@ def total():` names. Ranges, and dots or letters in their place, name none. */
export function parseAnchor(line: string): string | undefined {
  const text = line
    .slice(2)
    .replace(/@@\s{0,9}$/, '')
    .trim()
  return /^[-+\d.,… @]*$|^-[\w?]{1,9}(?:,[\w?]{1,9})?(?: |$)|^\.\.\. @@/.test(text) ? undefined : text
}

export function isNoNewlineMarker(line: string): boolean {
  return /^\\ ?No newline/i.test(line)
}

/** An empty line with no sign: a blank context line that lost its space, or only a gap. */
export function isBare(line: string | undefined): boolean {
  return line === '' || line === '\r'
}

function withoutClosingGap(written: readonly string[]): readonly string[] {
  return written.slice(0, written.findLastIndex((line) => !isBare(line)) + 1)
}

/** Reads signed lines. A line with no sign is taken for context, which the file must then confirm. */
export function readHunkLines(
  written: readonly string[],
  counted: boolean,
  repairs: Rung[],
): Pick<Hunk, 'lines' | 'unterminated'> {
  const lines: HunkLine[] = []
  const marked: HunkLine[] = []
  const body = withoutClosingGap(written)
  let unsigned = counted && body.length < written.length
  for (const line of body) {
    const [sign, previous] = [line[0], lines.at(-1)]
    if (sign === ' ' || sign === '-' || sign === '+') lines.push(hunkLine(sign, line.slice(1)))
    else if (previous && isNoNewlineMarker(line)) marked.push(previous)
    else {
      lines.push(hunkLine(' ', line))
      unsigned = true
    }
  }
  if (unsigned) repairs.push('context-prefix')
  if (!counted) refuseGapAmongAdditions(body)
  return marked.length === 0 ? { lines } : { lines, unterminated: sidesMarked(lines, marked) }
}

/** With no context after it, an empty line between additions fits the file both as context and as an addition. */
function refuseGapAmongAdditions(body: readonly string[]): void {
  const tail = body.slice(body.findLastIndex((line) => !isBare(line) && !line.startsWith('+')) + 1)
  const firstAdded = tail.findIndex((line) => !isBare(line))
  if (firstAdded < 0 || !tail.slice(firstAdded).some(isBare)) return
  throw new Refusal(
    'malformed',
    'An empty line among added lines has no sign. Start it with "+" if it is new, or with a space if it is context.',
  )
}

function sidesMarked(lines: HunkLine[], marked: readonly HunkLine[]): { old: boolean; new: boolean } {
  const [lastOld, lastNew] = [oldSide({ lines }).at(-1), newSide({ lines }).at(-1)]
  const ends = (line: HunkLine): boolean =>
    (line.sign === '+' || line === lastOld) && (line.sign === '-' || line === lastNew)
  if (!marked.every(ends)) {
    throw new Refusal(
      'malformed',
      '"\\ No newline at end of file" may follow only the last line of the old or the new text. Move or drop it.',
    )
  }
  // With no line feed after it, a CR is content.
  for (const line of marked) Object.assign(line, { text: line.cr ? `${line.text}\r` : line.text, cr: false })
  return { old: marked.some(({ sign }) => sign !== '+'), new: marked.some(({ sign }) => sign !== '-') }
}

/** The text of a new file. It can have no context, so an empty line is an added one. */
export function readAddedText(written: readonly string[], repairs: Rung[]): string {
  const body = withoutClosingGap(written)
  const terminated = !isNoNewlineMarker(body.at(-1) ?? '')
  const lines = terminated ? body : body.slice(0, -1)
  if (!lines.every((line) => isBare(line) || line.startsWith('+'))) {
    throw new Refusal('malformed', 'A new file has a line with no sign. Start each of its lines with "+".')
  }
  if (lines.some(isBare)) repairs.push('context-prefix')
  const text = lines.map((line) => `${isBare(line) ? line : line.slice(1)}\n`).join('')
  return terminated ? text : text.slice(0, -1)
}

export function requireChange(hunks: readonly Hunk[]): void {
  if (hunks.some(({ lines }) => lines.some(({ sign }) => sign !== ' '))) return
  throw new Refusal(
    'malformed',
    'The edit of a file has no changed line. Start removed lines with "-" and added lines with "+".',
  )
}
