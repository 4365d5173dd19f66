import { TextLines } from '../text-lines.js'
import { diffLines, type Span } from './lines.js'

const CONTEXT_LINES = 3
const NO_NEWLINE = '\\ No newline at end of file'

export interface WrittenHunk {
  /** `@@ -1,3 +1,4 @@` */
  header: string
  /** Its lines, each with a sign and a line feed. */
  body: string
}

export function hunksBetween(before: string, after: string): WrittenHunk[] {
  const [oldLines, newLines] = [new TextLines(before), new TextLines(after)]
  const groups: Span[][] = []
  for (const span of diffLines(oldLines, newLines)) {
    const group = groups.at(-1)
    if (group && span.oldStart - (group.at(-1)?.oldEnd ?? 0) <= 2 * CONTEXT_LINES) group.push(span)
    else groups.push([span])
  }
  return groups.map((group) => writeHunk(group, oldLines, newLines))
}

function writeHunk(spans: readonly Span[], oldLines: TextLines, newLines: TextLines): WrittenHunk {
  const { oldStart = 0, newStart = 0 } = spans[0] ?? {}
  const { oldEnd = 0, newEnd = 0 } = spans.at(-1) ?? {}
  const [lead, trail] = [Math.min(CONTEXT_LINES, oldStart), Math.min(CONTEXT_LINES, oldLines.length - oldEnd)]
  const parts: string[] = []
  const write = (sign: string, source: TextLines, from: number, to: number): void => {
    if (from === to) return
    const text = source.between(from, to)
    const terminated = text.endsWith('\n')
    const signed = (terminated ? text.slice(0, -1) : text).replaceAll('\n', `\n${sign}`)
    parts.push(sign, signed, terminated ? '\n' : `\n${NO_NEWLINE}\n`)
  }
  let at = oldStart - lead
  for (const span of spans) {
    write(' ', oldLines, at, span.oldStart)
    write('-', oldLines, span.oldStart, span.oldEnd)
    write('+', newLines, span.newStart, span.newEnd)
    at = span.oldEnd
  }
  write(' ', oldLines, at, oldEnd + trail)
  return {
    header: `@@ -${range(oldStart - lead, oldEnd + trail)} +${range(newStart - lead, newEnd + trail)} @@`,
    body: parts.join(''),
  }
}

function range(from: number, to: number): string {
  return to - from === 1 ? `${to}` : `${to === from ? from : from + 1},${to - from}`
}
