import { z } from 'zod'
import type { Pair } from '../source/snapshot.js'
import type { Metric } from './metric.js'

const figure = z.number().nullable()

const deltaSchema = z.object({
  before: figure,
  after: figure,
  /** After minus before. Null when the two cannot be compared, and then `reason` says why. */
  delta: figure,
  /** Null also from a baseline of zero. */
  percent: figure,
  unit: z.string(),
  reason: z.string().optional(),
  /** The producer of imported evidence, whose claim this is. */
  claimed_by: z.string().optional(),
})
export type Delta = z.infer<typeof deltaSchema>

export const deltasSchema = z.record(z.string(), deltaSchema)
export type Deltas = z.infer<typeof deltasSchema>

const MUST_AGREE = ['producer', 'version', 'definition', 'unit', 'scope_hash'] as const

/** `obstacle` is a reason why the two products as a whole are not alike. */
export function compareMetrics(metrics: Pair<readonly Metric[]>, obstacle?: string): Deltas {
  const deltas: Deltas = {}
  for (const { key, unit, claim, producer } of [...metrics.baseline, ...metrics.candidate]) {
    const before = metrics.baseline.find((metric) => metric.key === key)
    const after = metrics.candidate.find((metric) => metric.key === key)
    const reason = whyNotComparable(before, after) ?? obstacle
    const values = { before: before?.value ?? null, after: after?.value ?? null }
    deltas[key] ??= {
      ...values,
      ...(reason === undefined ? difference(values) : { delta: null, percent: null, reason }),
      unit,
      ...(claim && { claimed_by: producer }),
    }
  }
  return deltas
}

function difference({ before, after }: Pick<Delta, 'before' | 'after'>): Pick<Delta, 'delta' | 'percent'> {
  if (before === null || after === null) return { delta: null, percent: null }
  // Without the rounding, 0.4 − 0.3 would break an inclusive maximum of 0.1.
  const rounded = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(12)))
  return { delta: rounded(after - before), percent: before === 0 ? null : rounded((100 * (after - before)) / before) }
}

function whyNotComparable(before: Metric | undefined, after: Metric | undefined): string | undefined {
  if (!before || !after) return `there is no evidence for the ${before ? 'candidate' : 'baseline'}`
  if (before.value === null) return `the baseline has ${before.reason}`
  if (after.value === null) return `the candidate has ${after.reason}`
  const field = MUST_AGREE.find((name) => before[name] !== after[name])
  if (field) return `the two sides differ in ${field}`
  if (before.claim?.conditions !== after.claim?.conditions) return 'the two sides differ in workload or environment'
  const unexplained = before.claim?.population !== after.claim?.population && !after.claim?.explanation
  return unexplained ? "the population changed, and the candidate's evidence gives no explanation" : undefined
}
