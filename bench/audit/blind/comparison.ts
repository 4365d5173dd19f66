import { z } from 'zod'
import type { Vote } from '../classify.js'
import { kinds, severities } from '../result.js'
import type { Sibling } from '../subject.js'

export const NOT_COVERED = 'none'
const MOST_DIFFERENCES = 12

/** Code that holds the behaviour of this many other requirements, without their tags, is a cluster under one tag. */
const CLUSTER_SIZE = 2

const differenceSchema = z.object({
  summary: z.string().min(1),
  kind: z.enum(kinds),
  severity: z.enum(severities),
  firstLine: z.int(),
  lastLine: z.int(),
  coveredBy: z.string(),
  proposal: z.string(),
})
export type Difference = z.infer<typeof differenceSchema>

export interface Comparison {
  runs: { summary: string; reading: number }[]
  common: string
  differences: (Difference & { runs: number[] })[]
}

/** A model may name only siblings that exist. */
function coverSchema(siblings: readonly Sibling[]): z.ZodType<string> {
  return z.enum([NOT_COVERED, ...siblings.map(({ id }) => id)])
}

export function reviewSchema(siblings: readonly Sibling[]): z.ZodType<{ differences: Difference[] }> {
  const difference = differenceSchema.extend({ coveredBy: coverSchema(siblings) })
  return z.object({ differences: z.array(difference).max(MOST_DIFFERENCES) })
}

export function triageSchema(
  cases: number,
  siblings: readonly Sibling[],
): z.ZodType<{ differences: Omit<Difference, 'summary'>[] }> {
  const difference = differenceSchema.omit({ summary: true }).extend({ coveredBy: coverSchema(siblings) })
  return z.object({ differences: z.array(difference).length(cases) })
}

export function numberUpTo(most: number): z.ZodType<number> {
  return z.literal(Array.from({ length: most }, (_, index) => index + 1))
}

export function comparisonSchema(runs: number, siblings: readonly Sibling[]): z.ZodType<Comparison> {
  const difference = differenceSchema.extend({
    coveredBy: coverSchema(siblings),
    runs: z.array(numberUpTo(runs)).min(1).max(runs),
  })
  return z
    .object({
      runs: z.array(z.object({ summary: z.string(), reading: numberUpTo(runs) })).length(runs),
      common: z.string(),
      differences: z.array(difference).max(MOST_DIFFERENCES),
    })
    .refine(isConsistent, {
      path: ['runs'],
      error:
        'runs with no difference all match the real thing, so they must share one reading; else list the difference',
    })
}

/** A model that merely forgot to list differences would otherwise make everything coherent. */
function isConsistent({ runs, differences }: Comparison): boolean {
  const matching = runs.filter((_, index) => !differences.some((difference) => difference.runs.includes(index + 1)))
  return new Set(matching.map(({ reading }) => reading)).size <= 1
}

/** A run drifts when it shows a difference that no sibling covers, or when it shows a cluster. */
export function votesOf(comparison: Comparison, siblings: readonly Sibling[]): Vote[] {
  return comparison.runs.map(({ reading }, index) => {
    const own = comparison.differences.filter(({ runs }) => runs.includes(index + 1))
    const drifts = own.some(({ coveredBy }) => coveredBy === NOT_COVERED) || isCluster(own, siblings)
    return drifts ? (`drifts:${reading}` as const) : 'agrees'
  })
}

export function isCluster(differences: readonly { coveredBy: string | null }[], siblings: readonly Sibling[]): boolean {
  const untagged = siblings.filter(({ id, tagged }) => !tagged && differences.some(({ coveredBy }) => coveredBy === id))
  return untagged.length >= CLUSTER_SIZE
}
