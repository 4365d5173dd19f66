import { LineIndex } from '../line-index.js'
import type { TextLines } from '../text-lines.js'

/** `before[oldStart, oldEnd)` gives way to `after[newStart, newEnd)`. */
export interface Span {
  oldStart: number
  oldEnd: number
  newStart: number
  newEnd: number
}

const STEPS_PER_LINE = 8
const FREE_STEPS = 400
const LONG_RUN = 50
/** One search needs memory in proportion to the square of this. */
const MOST_CHANGES_PER_LEG = 600

/**
 * The spans in which two texts differ, in order. Myers' search finds the fewest changes while that is cheap. Past its
 * budget, lines that occur once on each side cut the work into pieces, so time stays near linear on any input.
 */
export function diffLines(before: TextLines, after: TextLines): Span[] {
  const whole = { oldStart: 0, oldEnd: before.length, newStart: 0, newEnd: after.length }
  return (
    shortestEdit(before, after, whole) ??
    gapsBetweenUniqueLines(before, after).flatMap((gap) => shortestEdit(before, after, gap) ?? [gap])
  )
}

function shortestEdit(before: TextLines, after: TextLines, whole: Span): Span[] | undefined {
  const budget = {
    steps: FREE_STEPS + STEPS_PER_LINE * (whole.oldEnd - whole.oldStart + whole.newEnd - whole.newStart),
  }
  const spans: Span[] = []
  let rest = whole
  while (rest.oldStart < rest.oldEnd && rest.newStart < rest.newEnd) {
    const leg = searchLeg(before, after, rest, budget)
    if (!leg) return undefined
    for (const span of leg.spans) spans.push(span)
    rest = leg.rest
  }
  return rest.oldStart < rest.oldEnd || rest.newStart < rest.newEnd ? [...spans, rest] : spans
}

/**
 * Searches to the end of the span, or stops after a long run of equal lines. Restarting there keeps the cost from
 * growing with the square of the number of changes.
 */
function searchLeg(
  before: TextLines,
  after: TextLines,
  span: Span,
  budget: { steps: number },
): { spans: Span[]; rest: Span } | undefined {
  const { oldStart, newStart } = span
  const [width, height] = [span.oldEnd - oldStart, span.newEnd - newStart]
  // rounds[d][i] is how far d changes reach along the diagonal on which i of them are removals.
  const rounds: number[][] = []
  for (let changes = 0; budget.steps > 0 && changes <= MOST_CHANGES_PER_LEG; changes++) {
    const previous = rounds.at(-1) ?? []
    const reach: number[] = []
    rounds.push(reach)
    for (let removals = 0; removals <= changes; removals++) {
      const start = changes === 0 ? 0 : stepFrom(previous, removals).x
      const offset = changes - 2 * removals
      let x = start
      while (x < width && x + offset < height && before.equals(oldStart + x, after, newStart + x + offset)) x++
      reach.push(x)
      budget.steps -= 1 + x - start
      if (x - start < LONG_RUN && (x !== width || x + offset !== height)) continue
      return {
        spans: traceBack(rounds, removals, span),
        rest: { ...span, oldStart: oldStart + x, newStart: newStart + x + offset },
      }
    }
  }
  return undefined
}

function stepFrom(previous: readonly number[], removals: number): { x: number; removes: boolean } {
  const byAdding = removals < previous.length ? (previous[removals] ?? -1) : -1
  const byRemoving = removals > 0 ? (previous[removals - 1] ?? -1) + 1 : -1
  return byRemoving > byAdding ? { x: byRemoving, removes: true } : { x: byAdding, removes: false }
}

function traceBack(rounds: readonly number[][], lastRemovals: number, origin: Span): Span[] {
  const spans: Span[] = []
  let removals = lastRemovals
  for (let changes = rounds.length - 1; changes > 0; changes--) {
    const { x, removes } = stepFrom(rounds[changes - 1] ?? [], removals)
    const [oldEnd, newEnd] = [origin.oldStart + x, origin.newStart + x + changes - 2 * removals]
    const starts = { oldStart: oldEnd - Number(removes), newStart: newEnd - Number(!removes) }
    const later = spans.at(-1)
    if (later?.oldStart === oldEnd && later.newStart === newEnd) Object.assign(later, starts)
    else spans.push({ ...starts, oldEnd, newEnd })
    if (removes) removals--
  }
  return spans.toReversed()
}

function gapsBetweenUniqueLines(before: TextLines, after: TextLines): Span[] {
  const partners = new LineIndex(before)
    .solePartnersIn(new LineIndex(after))
    .map((newAt, oldAt) => (newAt >= 0 && before.equals(oldAt, after, newAt) ? newAt : -1))
  const gaps: Span[] = []
  let [oldStart, newStart] = [0, 0]
  for (const oldAt of [...longestRisingRun(partners), before.length]) {
    const newAt = partners[oldAt] ?? after.length
    if (oldAt > oldStart || newAt > newStart) gaps.push({ oldStart, oldEnd: oldAt, newStart, newEnd: newAt })
    oldStart = oldAt + 1
    newStart = newAt + 1
  }
  return gaps
}

/** Patience sorting: the indices of the most values that rise, leaving out any that is -1. */
function longestRisingRun(values: Int32Array): number[] {
  const tops: number[] = []
  const earlier = new Int32Array(values.length)
  values.forEach((value, index) => {
    if (value < 0) return
    let [low, high] = [0, tops.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((values[tops[middle] ?? 0] ?? 0) < value) low = middle + 1
      else high = middle
    }
    earlier[index] = low > 0 ? (tops[low - 1] ?? -1) : -1
    tops[low] = index
  })
  const run: number[] = []
  for (let index = tops.at(-1) ?? -1; index >= 0; index = earlier[index] ?? -1) run.push(index)
  return run.toReversed()
}
