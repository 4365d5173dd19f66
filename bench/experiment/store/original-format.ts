import { z } from 'zod'
import type { TrialRecord } from '../record.js'
import type { RunData } from './journal.js'

const tokensSchema = z.object({ total: z.number() }).nullish()
const pathsSchema = z.union([z.array(z.string()), z.number()]).nullish()

const originalRecordSchema = z.object({
  taskId: z.string().min(1),
  condition: z.string().min(1),
  repeat: z.int().min(0).default(0),
  mock: z.boolean().optional(),
  checksPass: z.boolean().nullish(),
  unintendedChanges: pathsSchema,
  changedFiles: pathsSchema,
  turns: z.number().nullish(),
  wallTimeMs: z.number().nullish(),
  agentTokens: tokensSchema,
  intentTokens: tokensSchema,
  questionAsked: z.boolean().nullish(),
  questionNecessary: z.boolean().nullish(),
  judgeAccuracy: z.number().nullish(),
  mechanicalProxy: z.union([z.boolean(), z.number()]).nullish(),
  error: z.string().nullish(),
})

/** The `results.raw.json` of the intent-experiment benchmark, which has no version. */
export const originalSchema = z
  .object({ mock: z.boolean().default(false), records: z.array(originalRecordSchema) })
  .transform(({ mock, records }): RunData => ({ plans: [], records: records.map((record) => convert(record, mock)) }))

export function isOriginalFormat(value: unknown): boolean {
  const shape = z.object({
    schemaVersion: z.undefined().optional(),
    records: z.tuple([z.object({ taskId: z.string() })], z.unknown()),
  })
  return shape.safeParse(value).success
}

function convert(old: z.infer<typeof originalRecordSchema>, fileIsMock: boolean): TrialRecord {
  const cell = {
    suite: 'intent',
    task: old.taskId,
    arm: old.condition,
    repeat: old.repeat,
    mock: old.mock ?? fileIsMock,
  }
  // Its errors have no type, so none can be laid at the arm's door.
  if (old.error) return { ...cell, status: 'errored', metrics: {}, reason: old.error }
  const unintended = Array.isArray(old.unintendedChanges)
    ? old.unintendedChanges.length
    : (old.unintendedChanges ?? null)
  const passed = old.mechanicalProxy ?? (old.checksPass && unintended === 0)
  const agentTokens = old.agentTokens?.total ?? null
  const hasLayer = old.condition !== 'A'
  const asked = hasLayer ? (old.questionAsked ?? null) : null
  const necessary = old.questionNecessary ?? null
  const question = (counts: boolean): number | null => (asked === null || necessary === null ? null : Number(counts))
  return {
    ...cell,
    status: passed ? 'passed' : 'failed',
    metrics: {
      checksPass: old.checksPass == null ? null : Number(old.checksPass),
      unintendedChanges: unintended,
      turns: old.turns ?? null,
      wallTime: old.wallTimeMs == null ? null : old.wallTimeMs / 1000,
      tokens: agentTokens === null ? null : agentTokens + (old.intentTokens?.total ?? 0),
      agentTokens,
      intentTokens: hasLayer ? (old.intentTokens?.total ?? null) : null,
      questionAsked: asked === null ? null : Number(asked),
      unnecessaryQuestion: question(asked === true && necessary === false),
      missedQuestion: question(asked === false && necessary === true),
      intentAccuracy: old.judgeAccuracy ?? null,
    },
  }
}
