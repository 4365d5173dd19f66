import { z } from 'zod'
import { groupBy } from '../../text/index.js'
import { sides, type Pair, type Side } from '../source/snapshot.js'
import { pairOf, type ChangedSite } from './changed-code.js'

export const reachSchema = z.object({
  /** How many changed or removed statements and branches had to run. */
  sites: z.number(),
  by_tests: z.number(),
  /** And by no test. */
  by_comparison: z.number(),
  /** Lines of the baseline are removed code, and lines of the candidate are new code. */
  unreached: z.array(z.object({ side: z.enum(sides), path: z.string(), lines: z.array(z.number()) })),
})
export type Reach = z.infer<typeof reachSchema>

export type RanBy = (side: Side, site: ChangedSite) => 'tests' | 'comparison' | undefined

export function reachOf(changed: Pair<ChangedSite[]>, ranBy: RanBy): Reach {
  const missed = pairOf((side) => changed[side].filter((each) => !ranBy(side, each)))
  // A branch that is word for word in a function that ran, on both sides, was only moved.
  const isInLiveCode = (side: Side, each: ChangedSite): boolean =>
    each.entry !== undefined && ranBy(side, { ...each, site: each.entry }) !== undefined
  const differing = new Set([...changed.baseline, ...changed.candidate])
  // Not so if it now stands under another condition that was there before, as when `a ? b : c` became `a ? c : b`.
  const isRerouted = (gone: ChangedSite, now: ChangedSite): boolean =>
    gone.parent?.key === now.parent?.key
      ? gone.site.slot !== now.site.slot
      : [gone, now].every(({ parent }) => parent && !differing.has(parent))
  const moved = new Set<ChangedSite>()
  for (const gone of missed.baseline.filter((each) => isInLiveCode('baseline', each))) {
    const twin = missed.candidate.find(
      (each) => !moved.has(each) && each.key === gone.key && !isRerouted(gone, each) && isInLiveCode('candidate', each),
    )
    if (twin) moved.add(gone).add(twin)
  }
  const ran = sides.flatMap((side) => changed[side].filter((each) => !moved.has(each)).map((each) => ranBy(side, each)))
  const unreached = sides.flatMap((side) =>
    [
      ...groupBy(
        missed[side].filter((each) => !moved.has(each)),
        ({ path }) => path,
      ),
    ].map(([path, own]) => ({
      side,
      path,
      lines: [...new Set(own.map(({ site }) => site.line))].toSorted((a, b) => a - b),
    })),
  )
  const countOf = (source: string): number => ran.filter((by) => by === source).length
  return { sites: ran.length, by_tests: countOf('tests'), by_comparison: countOf('comparison'), unreached }
}

/** `3-5, 9` */
export function lineRanges(lines: readonly number[]): string {
  const starts = lines.filter((line, at) => lines[at - 1] !== line - 1)
  const ends = lines.filter((line, at) => lines[at + 1] !== line + 1)
  return starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`)).join(', ')
}
