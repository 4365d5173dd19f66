/** A stretch of a text, from `start` up to `end`. */
export interface Span {
  start: number
  end: number
}

/** A text to put in the place of a span. */
export interface Splice extends Span {
  text: string
}

/** Applies splices. Those at one place keep their order, and one that lies inside an earlier one is dropped. */
export function spliced(source: string, splices: readonly Splice[]): string {
  let result = ''
  let from = 0
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start)) {
    if (start < from && end <= from) continue
    result += source.slice(from, start) + text
    from = end
  }
  return result + source.slice(from)
}

export function encloses(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end
}

/** The spaces that open the line on which `index` lies. */
export function indentAt(source: string, index: number): string {
  return /^[ \t]*/.exec(source.slice(source.lastIndexOf('\n', index - 1) + 1, index))?.[0] ?? ''
}
