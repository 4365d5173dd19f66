import { z } from 'zod'
import { apiSchema } from './api/compare.js'
import { checkResultSchema } from './checks/behaviour.js'
import { coverageSchema } from './coverage/examine.js'
import { conclude, decisions, finding, findingSchema } from './decision/finding.js'
import { dependenciesSchema } from './dependencies/compare.js'
import { functionSchema } from './metrics/complexity.js'
import { deltasSchema } from './metrics/deltas.js'
import { metricSchema } from './metrics/metric.js'
import { versionSchema } from './profile.js'
import { moveSchema } from './source/moved-code.js'
import { changesSchema } from './source/snapshot.js'

/** What a record of the simplify suite carries as its `detail`. */
export const simplifyDetailSchema = z.object({
  decision: z.enum(decisions),
  reasons: z.array(z.string()),
  deltas: deltasSchema,
})

const sideSchema = z.object({
  source_hash: z.string(),
  commit: z.string().nullable(),
  metrics: z.array(metricSchema),
  hotspots: z.array(functionSchema),
})

/** `report.json`. The parts that are null were never reached. */
export const reportSchema = simplifyDetailSchema.extend({
  schema_version: versionSchema,
  notes: z.array(z.string()),
  findings: z.array(findingSchema),
  plan_hash: z.string().nullable(),
  checks: z.array(checkResultSchema),
  /** Whether the checks load every product file whose code changed. */
  changes_loaded: z.boolean().nullable(),
  coverage: coverageSchema.nullable().default(null),
  api: apiSchema.nullable(),
  dependencies: dependenciesSchema.nullable().default(null),
  changes: z.object({ product: changesSchema, tests: changesSchema, other: changesSchema }).nullable(),
  moved: z.array(moveSchema),
  baseline: sideSchema.nullable(),
  candidate: sideSchema.nullable(),
  environment: z.object({ platform: z.string(), tools: z.record(z.string(), z.string()) }).nullable(),
  duration_ms: z.number().nullable(),
})
export type Report = z.infer<typeof reportSchema>

/** The report of an evaluation that could not begin, since something has no identity or the wrong one. */
export function invalidReport(problems: readonly string[], planHash: string | null = null): Report {
  return {
    schema_version: 1,
    ...conclude(problems.map((problem) => finding('invalid', 'identity', problem))),
    deltas: {},
    plan_hash: planHash,
    checks: [],
    changes_loaded: null,
    coverage: null,
    api: null,
    dependencies: null,
    changes: null,
    moved: [],
    baseline: null,
    candidate: null,
    environment: null,
    duration_ms: null,
  }
}
