import { z } from 'zod'
import { MEBIBYTE, readJson } from '../../files/index.js'
import { canonicalJson, sha256 } from '../../text/index.js'
import { profileSchema, versionSchema } from '../profile.js'
import { sourceSchema } from '../source/capture.js'

const digests = z.record(z.string(), z.string())
const treeSchema = z.strictObject({ source: sourceSchema, source_hash: z.string(), files: digests })

/** `plan.json`: all that an evaluation depends on, under one hash. */
const planSchema = z.strictObject({
  schema_version: versionSchema,
  plan_hash: z.string(),
  scope_hash: z.string(),
  profile: profileSchema,
  within: z.string(),
  /** The evaluator's own output, should it lie inside a tree. */
  omit: z.array(z.string()),
  baseline: treeSchema,
  candidate: treeSchema,
  /** A fingerprint for each resource, by its path. */
  resources: digests,
  tools: digests,
})
export type EvaluationPlan = z.infer<typeof planSchema>

export function hashOf(plan: Omit<EvaluationPlan, 'plan_hash'>): string {
  return sha256(canonicalJson({ ...plan, plan_hash: undefined }))
}

export function readPlan(path: string): EvaluationPlan {
  return readJson(path, planSchema, { what: 'plan', maxBytes: 256 * MEBIBYTE })
}
