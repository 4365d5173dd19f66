import { diffLines, type Span } from './lines.js'

const NO_NEWLINE = '\\ No newline at end of file'

export interface WrittenHunk {
  /** `@@ -1,3 +1,4 @@` */
  header: string
  /** Each with its sign, and without its line feed. */
  lines: string[]
}

export function hunksBetween(before: string, after: string, context = 3): WrittenHunk[] {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)]
  const groups: Span[][] = []
  for (const span of diffLines(oldLines, newLines)) {
    const group = groups.at(-1)
    if (group && span.oldStart - (group.at(-1)?.oldEnd ?? 0) <= 2 * context) group.push(span)
    else groups.push([span])
  }
  return groups.map((group) => writeHunk(group, oldLines, newLines, context))
}

/** An unterminated last line carries git's marker, so that it differs from the same line with a line feed. */
function linesOf(text: string): string[] {
  const lines = text.split('\n')
  const last = lines.pop()
  if (last) lines.push(`${last}\n${NO_NEWLINE}`)
  return lines
}

function writeHunk(spans: readonly Span[], oldLines: string[], newLines: string[], context: number): WrittenHunk {
  const { oldStart = 0, newStart = 0 } = spans[0] ?? {}
  const { oldEnd = 0, newEnd = 0 } = spans.at(-1) ?? {}
  const [lead, trail] = [Math.min(context, oldStart), Math.min(context, oldLines.length - oldEnd)]
  const lines: string[] = []
  const write = (sign: string, source: string[], from: number, to: number): void => {
    for (let index = from; index < to; index++) lines.push(`${sign}${source[index]}`)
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
    lines,
  }
}

function range(from: number, to: number): string {
  return to - from === 1 ? `${to}` : `${to === from ? from : from + 1},${to - from}`
}
