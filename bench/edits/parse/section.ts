import type { EditFormat, Rung } from '../outcome.js'

export interface HunkLine {
  sign: ' ' | '-' | '+'
  text: string
  /** The reply ended this line with CRLF. */
  cr: boolean
}

export interface Hunk {
  format: EditFormat
  lines: HunkLine[]
  raw: string
  /** The header's line numbers, whether the body bears out its counts, and the line that it names after them. */
  range?: { oldStart: number; newStart: number; counted: boolean; heading: string | undefined }
  /** Lines that the hunk lies under, outermost first. */
  anchors?: string[]
  /** The old text ends the file. */
  atEnd?: boolean
  /** Which sides carry "\ No newline at end of file". */
  unterminated?: { old: boolean; new: boolean }
  /** The reply's own line endings were converted, so they say nothing about the file's. */
  converted?: boolean
  /** The closing fence, when it is the only sign of where the hunk ends. */
  endedBy?: string
}

/** The ways to read what the reply wrote for a path. */
export interface PathName {
  /** The path if it was written canonically. Any other reading is a repair. */
  literal?: string | undefined
  /** The readings for a file that exists, best first. */
  readings: string[]
  /** The one reading for a new file, when it is safe to take. */
  fresh?: string
}

/** A SEARCH/REPLACE block. Only the file can say which of several dividers is the real one. */
export interface ReplaceBlock {
  kind: 'block'
  body: string[]
  /** Lines that could divide it. A `likely` one is spelled as the block's other markers are. */
  dividers: { at: number; likely: boolean }[]
  converted: boolean
  endedBy?: string
}

export type Operation =
  | ReplaceBlock
  | { kind: 'update'; hunks: Hunk[]; moveTo?: PathName }
  | { kind: 'create'; text: string; executable?: boolean }
  /** With hunks, they must remove all that the file holds. */
  | { kind: 'delete'; hunks?: Hunk[] }

/** What a reply asks of one file. */
export type Section = Operation & {
  format: EditFormat
  name: PathName
  raw: string
  /** The repairs that were needed to read it. */
  repairs: Rung[]
}

export function hunkLine(sign: HunkLine['sign'], line: string): HunkLine {
  const cr = line.endsWith('\r')
  return { sign, text: cr ? line.slice(0, -1) : line, cr }
}

export function oldSide({ lines }: Pick<Hunk, 'lines'>): HunkLine[] {
  return lines.filter(({ sign }) => sign !== '+')
}

export function newSide({ lines }: Pick<Hunk, 'lines'>): HunkLine[] {
  return lines.filter(({ sign }) => sign !== '-')
}

export function isBlank(line: string): boolean {
  return /^[ \t\r]*$/.test(line)
}

/** Unlike `trimEnd`, it leaves form feeds, no-break spaces and their like, which are content. */
export function withoutTrailingSpace(line: string): string {
  let end = line.length
  while (end > 0 && ' \t\r'.includes(line.charAt(end - 1))) end--
  return line.slice(0, end)
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? ''
}
