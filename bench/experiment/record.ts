import { z } from 'zod'
import { faultKinds } from '../input/errors.js'

export const statuses = ['passed', 'failed', 'errored', 'skipped'] as const
export type Status = (typeof statuses)[number]

export const plainValuesSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
export type PlainValues = z.infer<typeof plainValuesSchema>

/** One finished trial. Other programs need write only the keys down to `metrics`. */
export const recordSchema = z.object({
  suite: z.string().min(1),
  task: z.string().min(1),
  arm: z.string().min(1),
  repeat: z.int().min(0),
  mock: z.boolean(),
  status: z.enum(statuses),
  metrics: z.record(z.string(), z.number().nullable()).default({}),
  run: z.string().optional(),
  /** Why it did not pass. */
  reason: z.string().optional(),
  fault: z.enum(faultKinds).optional(),
  model: z.string().optional(),
  seed: z.int().optional(),
  /** What sets the arm apart, and the request fields that were sent. */
  settings: z.record(z.string(), z.unknown()).optional(),
  /** What both sides of a pair must share: limits, judge, isolation. */
  conditions: plainValuesSchema.optional(),
  hashes: z.object({ task: z.string(), arm: z.string() }).optional(),
  /** Everything that the trial used, the judge and failed attempts included. */
  bill: z.object({ tokens: z.number().nullable(), costUsd: z.number().nullable() }).optional(),
  /** Its model replies came from a recording. */
  replayed: z.boolean().optional(),
  /** Paths inside the run's folder. */
  attachments: z.array(z.string()).optional(),
  detail: z.record(z.string(), z.unknown()).optional(),
})
export type TrialRecord = z.infer<typeof recordSchema>

export type Cell = Pick<TrialRecord, 'suite' | 'task' | 'arm' | 'repeat'>

export function cellKey({ suite, task, arm, repeat }: Cell): string {
  return JSON.stringify([suite, task, arm, repeat])
}

export function describeCell({ suite, task, arm, repeat }: Cell): string {
  return `${suite} / ${task} / arm ${arm} / repeat ${repeat}`
}

export function isMeasured(record: Pick<TrialRecord, 'status'>): boolean {
  return record.status === 'passed' || record.status === 'failed'
}
