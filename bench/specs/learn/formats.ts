import { z } from 'zod'
import { grades } from '../evaluator/grade.js'

export const gapTypes = [
  'MANDATORY_UNCOVERED',
  'MISSING_DIMENSION',
  'ORPHAN_SPEC_CLAUSE',
  'LOW_SIGNAL_ITEM',
  'INVALID_ACTIONABILITY',
  'HEURISTIC_OVERRIDE',
] as const
export type GapType = (typeof gapTypes)[number]

const gapSchema = z.object({
  /** The same in every run that has this gap. */
  id: z.string(),
  type: z.enum(gapTypes),
  spec: z.string(),
  ptr: z.string().nullable(),
  line: z.int().nullable(),
  evidence: z.string(),
  /** The file and the function responsible. Null when a user's engine has given no map. */
  source_module: z.string().nullable(),
  source_function: z.string().nullable(),
})
export type Gap = z.infer<typeof gapSchema>

const gapCountsSchema = z.record(z.enum(gapTypes), z.int())
export type GapCounts = z.infer<typeof gapCountsSchema>

const specResultSchema = z.object({
  spec: z.string(),
  /** Where the evaluator got its requirements. */
  reference: z.enum(['planted', 'scanned', 'feature']),
  requirements: z.int(),
  items: z.int(),
  coverage: z.number(),
  complete_pct: z.number(),
  quality_ratio: z.number(),
  grade: z.enum(grades),
  score: z.number(),
  sufficient: z.boolean(),
  /** Why the engine gave no checklist. */
  problem: z.string().optional(),
})
export type SpecResult = z.infer<typeof specResultSchema>

export const gapReportSchema = z.object({
  schemaVersion: z.literal(1),
  iteration_id: z.string(),
  /** `builtin`, or the command. */
  engine: z.string(),
  corpus_score: z.number(),
  counts: gapCountsSchema,
  specs: z.array(specResultSchema),
  gaps: z.array(gapSchema),
  /** With `--feature`: each acceptance criterion, and the product's item that comes closest. */
  criteria: z
    .array(z.object({ ptr: z.string(), text: z.string(), met: z.boolean(), item: z.string().nullable() }))
    .optional(),
})
export type GapReport = z.infer<typeof gapReportSchema>

/** The keys down to `converged` are all that another program has to write. */
const historyEntrySchema = z.looseObject({
  iteration_id: z.string(),
  timestamp_utc: z.string(),
  corpus_score: z.number(),
  mean_complete_pct: z.number(),
  specs_met: z.int(),
  specs_total: z.int(),
  converged: z.boolean(),
  schemaVersion: z.literal(1).optional(),
  engine: z.string().optional(),
  gaps: z.int().optional(),
  /** A hash of the specs. Scores compare only where it is the same. */
  inputs: z.string().optional(),
  /** A hash of every figure and gap. */
  outcome: z.string().optional(),
})
export type HistoryEntry = z.infer<typeof historyEntrySchema>
export const historySchema = z.array(historyEntrySchema)

/** A record's `detail` in the specs suite. */
export const specsDetailSchema = z.object({
  /** Null for a spec that was not synthesized. */
  tier: z.int().nullable(),
  result: specResultSchema,
  counts: gapCountsSchema,
  /** The first few; `counts` has them all. */
  gaps: z.array(gapSchema),
  /**
   * The learning curve: this arm's engine in earlier runs of `learn` over one set of specs, oldest first. A suite
   * run is a single point, so it has no curve of its own. The same in each record of an arm; empty without a history.
   */
  history: historySchema,
})
export type SpecsDetail = z.infer<typeof specsDetailSchema>
