import { z } from 'zod'
import { InputError, MEBIBYTE, readJson } from '../files/index.js'
import { fingerprint, groupBy } from '../text/index.js'
import type { Metric } from './metrics/metric.js'
import type { EvaluationPlan } from './plan/plan.js'
import { versionSchema } from './profile.js'
import { sides } from './source/snapshot.js'

const envelope = z.strictObject({
  schema_version: versionSchema,
  side: z.enum(sides),
  plan_hash: z.string(),
  source_hash: z.string(),
  scope_hash: z.string(),
  producer: z.string().min(1),
  version: z.string().min(1),
  definition: z.string().min(1),
  /** What was measured: files, mutants, rules. */
  population: z.array(z.string()).default([]),
  /** Why the candidate's population differs from the baseline's. */
  explanation: z.string().trim().optional(),
})

const claimSchema = z.discriminatedUnion('kind', [
  envelope
    .extend({
      kind: z.enum(['coverage', 'mutation']),
      population: z.array(z.string()),
      numerator: z.int().min(0),
      denominator: z.int().min(0),
    })
    .refine(({ numerator, denominator }) => numerator <= denominator, 'the numerator is over the denominator'),
  envelope.extend({ kind: z.enum(['architecture', 'nesting']), value: z.number().min(0), unit: z.string().min(1) }),
  envelope.extend({
    kind: z.literal('runtime'),
    value: z.number().min(0),
    unit: z.string().min(1),
    workload: z.string().min(1),
    environment: z.string().min(1),
  }),
])

/** A figure that another tool measured. Nothing here checks that it is true. */
export type Claim = z.infer<typeof claimSchema>

/** Each file holds one claim, or a list of them. */
export function readClaims(paths: readonly string[]): Claim[] {
  const fileSchema = z.preprocess((value) => [value].flat(), z.array(claimSchema))
  const claims = paths.flatMap((path) => readJson(path, fileSchema, { what: 'evidence file', maxBytes: 64 * MEBIBYTE }))
  for (const [name, same] of groupBy(claims, ({ kind, side }) => `${kind} of the ${side}`)) {
    if (same.length > 1) throw new InputError(`${paths.join(', ')}: the ${name} is given twice. Keep one.`)
  }
  return claims
}

export function foreignClaims(claims: readonly Claim[], plan: EvaluationPlan): string[] {
  return claims.flatMap((claim) => {
    const wanted = { ...plan, source_hash: plan[claim.side].source_hash }
    const keys = (['plan_hash', 'source_hash', 'scope_hash'] as const).filter((key) => claim[key] !== wanted[key])
    return keys.length > 0 ? [`The imported ${claim.kind} of the ${claim.side} has another ${keys.join(' and ')}.`] : []
  })
}

export function metricsClaimed(claim: Claim): Metric[] {
  const { kind, producer, version, definition, scope_hash, explanation } = claim
  const population = fingerprint([claim.population.toSorted(), 'denominator' in claim ? claim.denominator : null])
  const conditions = claim.kind === 'runtime' ? `${claim.workload}; ${claim.environment}` : ''
  const metric = (key: string, value: number | null, unit: string): Metric => ({
    key,
    value,
    ...(value === null ? { status: 'unavailable', reason: 'a denominator of zero' } : { status: 'available' }),
    unit,
    definition,
    producer,
    version,
    scope_hash,
    artifact: `${claim.side}/imported/${kind}.json`,
    claim: { population, conditions, explanation },
  })
  if ('value' in claim) return [metric(kind, claim.value, claim.unit)]
  const { numerator, denominator } = claim
  return [
    metric(kind, denominator === 0 ? null : numerator / denominator, 'ratio'),
    metric(`${kind}.missed`, denominator === 0 ? null : denominator - numerator, 'items'),
  ]
}
