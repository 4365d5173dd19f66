import { z } from 'zod'
import { boundedText } from '../model/index.js'
import { kinds, severities } from './result.js'

// The shapes of the model's judgements. Every list and text has a bound, since a small model fills an open one until
// its tokens run out, and no field depends on another, so whatever fits a shape has one meaning.

export const NOT_COVERED = 'none'
export const SAME_BEHAVIOUR = 'same'
const MOST_DIFFERENCES = 8
const LAST_LINE = 999_999

const sentence = boundedText(240)

type Siblings = readonly { id: string }[]

const differenceSchema = z.object({
  summary: sentence,
  kind: z.enum(kinds),
  severity: z.enum(severities),
  firstLine: z.int().min(0).max(LAST_LINE),
  lastLine: z.int().min(0).max(LAST_LINE),
  coveredBy: z.string(),
  proposal: sentence,
})
export type Difference = z.infer<typeof differenceSchema>

export interface Comparison {
  /** `main` is `same` as the real thing, or `other-N`, which runs that are alike share. */
  runs: { summary: string; main: string }[]
  common: string
  differences: (Difference & { runs: number[] })[]
}

/** A model may name only siblings that exist. */
function coverSchema(siblings: Siblings): z.ZodType<string> {
  return z.enum([NOT_COVERED, ...siblings.map(({ id }) => id)])
}

function numbersUpTo(most: number): number[] {
  return Array.from({ length: most }, (_, index) => index + 1)
}

export function comparisonSchema(runs: number, siblings: Siblings): z.ZodType<Comparison> {
  const numbers = numbersUpTo(runs)
  const main = z.enum([SAME_BEHAVIOUR, ...numbers.map((number) => `other-${number}`)])
  const difference = differenceSchema.extend({
    coveredBy: coverSchema(siblings),
    runs: z.array(z.literal(numbers)).min(1).max(runs),
  })
  return z.object({
    runs: z.array(z.object({ summary: sentence, main })).length(runs),
    common: sentence,
    differences: z.array(difference).max(MOST_DIFFERENCES),
  })
}

export function choiceSchema(candidates: number): z.ZodType<{ chosen: number[] }> {
  return z.object({ chosen: z.array(z.literal(numbersUpTo(candidates))).max(candidates) })
}

export function pairingSchema(a: number, b: number): z.ZodType<{ pairs: { a: number; b: number }[] }> {
  const pair = z.object({ a: z.literal(numbersUpTo(a)), b: z.literal(numbersUpTo(b)) })
  return z.object({ pairs: z.array(pair).max(Math.max(a, b)) })
}

export function reviewSchema(siblings: Siblings): z.ZodType<{ differences: Difference[] }> {
  const difference = differenceSchema.extend({ coveredBy: coverSchema(siblings) })
  return z.object({ differences: z.array(difference).max(MOST_DIFFERENCES) })
}

export function triageSchema(
  cases: number,
  siblings: Siblings,
): z.ZodType<{ differences: Omit<Difference, 'summary'>[] }> {
  const difference = differenceSchema.omit({ summary: true }).extend({ coveredBy: coverSchema(siblings) })
  return z.object({ differences: z.array(difference).length(cases) })
}

/** Without entries such as "none", which a model writes in place of an empty list. */
export function stated<Entry extends Difference>(differences: readonly Entry[]): Entry[] {
  const nothing = /^(?:none|n\/a|null|(?:there (?:is|are) )?no (?:\w+ )?differences?(?: found)?)?\.?$/i
  return differences.filter(({ summary }) => !nothing.test(summary.trim()))
}
