import { z } from 'zod'
import { behaviourSchema, missKinds } from '../explanation.js'
import { metricSpecSchema } from '../plan/plan.js'
import { spendingSchema, versionSchema } from '../record.js'

const figure = z.number().nullable()

const verdicts = ['better', 'worse', 'no-detectable-difference', 'too-few-tasks', 'withheld'] as const
export type Verdict = (typeof verdicts)[number]

const countsSchema = z.object({ trials: z.int(), passed: z.int(), failed: z.int(), errored: z.int(), skipped: z.int() })
export type Counts = z.infer<typeof countsSchema>

const armSchema = countsSchema.extend({
  passRate: figure.describe("The mean over tasks of each task's rate"),
  reliability: z
    .object({ k: z.int(), tasks: z.int(), passAtK: z.number(), passHatK: z.number() })
    .nullable()
    .describe('k is the fewest measured trials that any task has; null when that is 1'),
  metrics: z.record(
    z.string(),
    z.object({ mean: figure.describe('The mean over tasks of task means'), total: figure, measured: z.int() }),
  ),
  misses: z.partialRecord(z.enum(missKinds), z.int()).describe('Failed coding trials, by the kind of miss'),
  behaviour: behaviourSchema.describe('What its agent did: means over tasks of task means'),
  settings: z.record(z.string(), z.array(z.string())).describe('Every value that its records show for each setting'),
})
export type ArmSummary = z.infer<typeof armSchema>

const cellSchema = countsSchema.extend({
  passRate: figure,
  low: figure.describe('The 95% Wilson interval'),
  high: figure,
  metrics: z.record(z.string(), figure),
})
export type CellSummary = z.infer<typeof cellSchema>

const comparisonSchema = z.object({
  baseline: z.string(),
  candidate: z.string(),
  metric: z.string(),
  scale: z.enum(['rate', 'count', 'ratio']),
  tasks: z.int().describe('Tasks with a measurement in both arms'),
  estimate: figure.describe(
    'Candidate minus baseline; on the ratio scale, candidate over baseline for the typical task',
  ),
  low: figure,
  high: figure,
  p: figure.describe('From the same statistic as the interval'),
  pAdjusted: figure.describe('After Holm; the verdict rests on it'),
  signFlipP: figure,
  verdict: z.enum(verdicts),
  reason: z.string().optional().describe('Why the verdict is withheld'),
  fragile: z.boolean(),
  fragileReason: z.string().optional(),
  wins: z.int(),
  ties: z.int(),
  losses: z.int(),
  baselineMean: figure.describe('Over the paired tasks'),
  candidateMean: figure,
  totalsRatio: figure.optional().describe('The ratio of totals, which describes the bill'),
  atWorst: z
    .object({ estimate: figure, low: figure, high: figure, totalsRatio: figure.optional() })
    .optional()
    .describe('With what is missing counted against the candidate; a gate must pass on this too'),
  detectable: figure.describe('The smallest effect that would be found 80% of the time'),
  tasksNeeded: z.array(z.object({ effect: z.number(), tasks: z.int() })).optional(),
})
export type Comparison = z.infer<typeof comparisonSchema>

const provenanceSchema = z.object({ records: z.int(), mock: z.int(), replayed: z.int() })
export type Provenance = z.infer<typeof provenanceSchema>

const stopReasonSchema = z.enum(['verdict', 'futility'])
export type StopReason = z.infer<typeof stopReasonSchema>

const stoppingSchema = z.object({
  look: z.int().describe('From 1 to 3. Every interval and p is adjusted for it'),
  reason: stopReasonSchema.nullable().describe('Null when the rule did not stop the run'),
  tasks: z.int().describe('The tasks up to that look'),
  plannedTasks: z.int(),
  saved: z
    .object({ trials: z.int(), tokens: figure, costUsd: figure })
    .describe('Tokens and cost are estimated from the trials that ran'),
})
export type Stopping = z.infer<typeof stoppingSchema>

const suiteSchema = z.object({
  armOrder: z.array(z.string()).describe('The first is the baseline'),
  arms: z.record(z.string(), armSchema),
  comparisons: z.array(comparisonSchema),
  metrics: z.record(z.string(), metricSpecSchema),
  tasks: z.array(z.object({ id: z.string(), arms: z.record(z.string(), cellSchema) })),
  repeats: z.int().describe('The most trials of one arm on one task'),
  neverRan: z.int().describe('Selected trials with no record, but for those that an early stop saved'),
  stopEarly: stoppingSchema.optional(),
  neverPassed: z.array(z.string()).describe('Measured tasks that no arm ever passed'),
  provenance: provenanceSchema,
  isolation: z.array(z.string()),
  notes: z.array(z.string()),
})
export type SuiteSummary = z.infer<typeof suiteSchema>

/** `results.json`. A figure that was not measured is null. */
export const resultsSchema = z.object({
  schemaVersion: versionSchema,
  mock: z.boolean().describe('True when any record is a mock record'),
  partial: z.boolean().describe('True when a selected trial never ran, or a shard is missing'),
  missingShards: z.array(z.string()),
  provenance: provenanceSchema,
  bill: spendingSchema.describe('Judges and failed attempts included'),
  suites: z.record(z.string(), suiteSchema),
})
export type Results = z.infer<typeof resultsSchema>
