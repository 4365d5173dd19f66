import type { Span } from '../../syntax/index.js'
import type { Builtins } from './builtins.js'

/** Returns a test of whether a span overlaps any of these. */
export function overlapTest(spans: readonly Span[]): (span: Span) => boolean {
  const sorted = spans.toSorted((a, b) => a.start - b.start)
  let furthest = 0
  const reach = sorted.map(({ end }) => (furthest = Math.max(furthest, end)))
  return ({ start, end }) => {
    let [low, high] = [0, sorted.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((sorted[middle]?.start ?? end) < end) low = middle + 1
      else high = middle
    }
    return (reach[low - 1] ?? 0) > start
  }
}

/** One use of a name that echoes the requirement. */
export interface Use extends Span {
  name: string
  /** `shorthand` is a variable and a member at once, as in `{ total }`; `keyword` names a Python argument. */
  role: 'variable' | 'member' | 'shorthand' | 'keyword'
  /** A declaration in this file is in scope here. */
  declared: boolean
  /** Something outside the project, or the program's data, depends on this spelling. */
  fixed: boolean
  called: boolean
}

/** What stripping needs to know about a file, with or without a grammar. */
export interface Tokens {
  builtins: Builtins
  uses: Use[]
  comments: (Span & { docstring: boolean })[]
  strings: Span[]
  tests: Span[]
}
