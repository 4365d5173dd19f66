/** `before[oldStart, oldEnd)` gives way to `after[newStart, newEnd)`. */
export interface Span {
  oldStart: number
  oldEnd: number
  newStart: number
  newEnd: number
}

type Lines = readonly string[]

const STEPS_PER_LINE = 8
const FREE_STEPS = 400
const LONG_RUN = 50

/**
 * The spans in which two texts differ, in order. Myers' search finds the fewest changes while that is cheap. Past its
 * budget, lines that occur once on each side cut the work into pieces, so time stays near linear on any input.
 */
export function diffLines(before: Lines, after: Lines): Span[] {
  const whole = { oldStart: 0, oldEnd: before.length, newStart: 0, newEnd: after.length }
  return (
    shortestEdit(before, after, whole) ??
    gapsBetweenUniqueLines(before, after).flatMap((gap) => shortestEdit(before, after, gap) ?? [gap])
  )
}

function shortestEdit(before: Lines, after: Lines, whole: Span): Span[] | undefined {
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

/** Searches to the end, or past a long run of equal lines: starting afresh there keeps many changes from costing their square. */
function searchLeg(
  before: Lines,
  after: Lines,
  span: Span,
  budget: { steps: number },
): { spans: Span[]; rest: Span } | undefined {
  const { oldStart, newStart } = span
  const [width, height] = [span.oldEnd - oldStart, span.newEnd - newStart]
  // rounds[d][i] is how far d changes reach along the diagonal on which i of them are removals.
  const rounds: number[][] = []
  for (let changes = 0; budget.steps > 0; changes++) {
    const previous = rounds.at(-1) ?? []
    const reach: number[] = []
    rounds.push(reach)
    for (let removals = 0; removals <= changes; removals++) {
      const start = changes === 0 ? 0 : stepFrom(previous, removals).x
      const offset = changes - 2 * removals
      let x = start
      while (x < width && x + offset < height && before[oldStart + x] === after[newStart + x + offset]) x++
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

function gapsBetweenUniqueLines(before: Lines, after: Lines): Span[] {
  const [inBefore, inAfter] = [placesOfUniqueLines(before), placesOfUniqueLines(after)]
  const pairs: Pair[] = []
  for (const [line, oldAt] of inBefore) {
    const newAt = inAfter.get(line) ?? -1
    if (oldAt >= 0 && newAt >= 0) pairs.push({ oldAt, newAt })
  }
  const gaps: Span[] = []
  let [oldStart, newStart] = [0, 0]
  for (const { oldAt, newAt } of [...longestRisingRun(pairs), { oldAt: before.length, newAt: after.length }]) {
    if (oldAt > oldStart || newAt > newStart) gaps.push({ oldStart, oldEnd: oldAt, newStart, newEnd: newAt })
    oldStart = oldAt + 1
    newStart = newAt + 1
  }
  return gaps
}

/** A line that occurs twice has the place -1. */
function placesOfUniqueLines(lines: Lines): Map<string, number> {
  const places = new Map<string, number>()
  lines.forEach((line, index) => places.set(line, places.has(line) ? -1 : index))
  return places
}

interface Pair {
  oldAt: number
  newAt: number
  earlier?: Pair | undefined
}

/** Patience sorting: the most pairs that keep their order on both sides. */
function longestRisingRun(pairs: readonly Pair[]): Pair[] {
  const tops: Pair[] = []
  for (const pair of pairs) {
    let [low, high] = [0, tops.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((tops[middle]?.newAt ?? 0) < pair.newAt) low = middle + 1
      else high = middle
    }
    tops[low] = { oldAt: pair.oldAt, newAt: pair.newAt, earlier: low > 0 ? tops[low - 1] : undefined }
  }
  const run: Pair[] = []
  for (let pair = tops.at(-1); pair; pair = pair.earlier) run.push(pair)
  return run.toReversed()
}
