import { z } from 'zod'

export const classes = [
  'BD-COHERENT',
  'A-ONLY-DRIFT',
  'B-ONLY-DRIFT',
  'BIDIRECTIONAL-DRIFT',
  'INCONSISTENT-BLIND',
  'UNANNOTATABLE',
] as const
export type Classification = (typeof classes)[number]

const actions = ['reconcile-code', 'reconcile-EARS', 'advisory', 'acknowledged-coherent'] as const
export type Action = (typeof actions)[number]

/** Worst first. */
export const severities = ['possible-bug', 'latent-refactor-hazard', 'pure-documentation'] as const
/** Worst first. */
export const kinds = [
  'contradiction',
  'unimplemented',
  'sub-decision',
  'halo',
  'sibling-conflict',
  'arbitrary-choice',
  'detail',
] as const

export type Direction = 'A' | 'B'

const linesSchema = z.object({ file: z.string(), startLine: z.int(), endLine: z.int() })
export type Place = z.infer<typeof linesSchema>

/** What a call did: it returned this JSON value, or it threw. */
export const outcomeSchema = z.union([z.object({ threw: z.string() }), z.object({ value: z.unknown() })])
export type CallResult = z.infer<typeof outcomeSchema>

const supportSchema = z.object({ runs: z.int(), of: z.int() })

export const findingSchema = z.object({
  summary: z.string(),
  direction: z.enum(['A', 'B', 'both']),
  kind: z.enum(kinds),
  severity: z.enum(severities),
  lines: linesSchema,
  support: z.object({ A: supportSchema.optional(), B: supportSchema.optional() }),
  /** The sibling requirement that already states it. */
  coveredBy: z.string().nullable(),
  /** A requirement that would state what the code does. */
  proposal: z.string(),
  /** It was seen by running the code, not judged by a model. */
  executed: z.boolean(),
  /** The committed list of accepted findings holds it. */
  accepted: z.boolean().optional(),
})
export type Finding = z.infer<typeof findingSchema>

const counterexampleSchema = z.object({
  args: z.array(z.unknown()),
  actual: outcomeSchema,
  expected: outcomeSchema,
  agreeing: z.int(),
})
export type Counterexample = z.infer<typeof counterexampleSchema>

const executionSchema = z.discriminatedUnion('status', [
  z.object({ status: z.literal('not-executed'), reason: z.string() }),
  z.object({
    status: z.literal('executed'),
    /** `name` is a function, or `Class.method`. */
    target: linesSchema.extend({ name: z.string() }),
    inputs: z.int(),
    reconstructions: z.int(),
    isolation: z.string(),
    counterexamples: z.array(counterexampleSchema),
    /** Fields of the result that the requirement does not speak of, and that were not compared. */
    ignored: z.array(z.string()).optional(),
  }),
])
export type Execution = z.infer<typeof executionSchema>

const directionSchema = z.object({
  verdict: z.enum(['agrees', 'drifts', 'inconsistent']),
  /** What all its runs have in common. */
  common: z.string(),
  runs: z.array(z.object({ reply: z.string(), summary: z.string(), vote: z.string() })),
})
export type DirectionResult = z.infer<typeof directionSchema>

const strippingSchema = z.object({
  renamed: z.record(z.string(), z.string()),
  commentsRemoved: z.int(),
  /** What echoes the requirement, but could not be changed without changing the program. */
  leaks: z.array(z.object({ kind: z.enum(['string', 'name', 'path']), text: z.string(), file: z.string() })),
  /** Files without a grammar, where stripping goes by the look of the text. */
  unparsed: z.array(z.string()),
})
export type Stripping = z.infer<typeof strippingSchema>

const blindSchema = z.object({
  /** The runs asked for; a direction that split has more. */
  runs: z.int(),
  A: directionSchema,
  B: directionSchema,
  /** The largest share of the requirement's words that a B run repeated. */
  overlap: z.number(),
  suspect: z.boolean(),
  stripping: strippingSchema,
})

/** One requirement's audit. */
export const auditSchema = z.object({
  id: z.string(),
  segment: z.string(),
  text: z.string(),
  /** A coverage gap or an error has no class. */
  outcome: z.enum(['classified', 'coverage-gap', 'error']),
  classification: z.enum(classes).nullable(),
  subcategory: z.enum(['missing-sub-decision', 'operational-halo', 'decomposition-gap']).nullable(),
  action: z.enum(actions).nullable(),
  /** Why there was no blind run, or what went wrong. */
  reason: z.string().nullable(),
  regions: z.array(linesSchema),
  tests: z.array(linesSchema),
  blind: blindSchema.nullable(),
  findings: z.array(findingSchema),
  execution: executionSchema,
  /** For UNANNOTATABLE: a draft of the unwanted-behaviour requirement to add. */
  companion: z.string().nullable(),
  /** With --changed: the change took away its last tagged code. */
  codeRemoved: z.boolean().optional(),
  /** With --suggest: the candidates that the model saw and those that it chose, as `FILE#SYMBOL`. */
  unconfirmed: z.object({ offered: z.array(z.string()), chosen: z.array(z.string()) }).optional(),
  /** It shows nothing beyond the committed list of accepted findings. */
  accepted: z.boolean().optional(),
  notes: z.array(z.string()),
})
export type Audit = z.infer<typeof auditSchema>

/** Its class, or why it has none. */
export function outcomeOf({ classification, outcome }: Audit): string {
  return classification ?? outcome
}
