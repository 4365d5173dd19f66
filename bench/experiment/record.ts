import { z } from 'zod'
import { faultKinds } from '../files/index.js'
import { compareText } from '../text/index.js'
import { behaviourSchema, missKinds } from './explanation.js'

/** The version of journals, saved replies, `results.raw.json` and `results.json`. */
export const SCHEMA_VERSION = 1

export const versionSchema = z.literal(SCHEMA_VERSION, {
  error: `this release reads version ${SCHEMA_VERSION}. Set it to that, or upgrade intentbench to read a newer file.`,
})

const statuses = ['passed', 'failed', 'errored', 'skipped'] as const
export type Status = (typeof statuses)[number]

export const plainValuesSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
export type PlainValues = z.infer<typeof plainValuesSchema>

export const amountSchema = z.object({ tokens: z.number(), costUsd: z.number() })
export const spendingSchema = z.object({ tokens: z.number().nullable(), costUsd: z.number().nullable() })

export const conversationSchema = z.array(
  z.object({ title: z.string(), kind: z.enum(['prompt', 'reply', 'call', 'result']), text: z.string() }),
)

/** The attachment that holds a conversation which is too long for its record. */
export const CONVERSATION_FILE = 'conversation.json'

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
  /** The kind of a failed coding trial's miss, given by rule. */
  miss: z.enum(missKinds).optional(),
  /** What the agent did, from its trajectory and diff. */
  behaviour: behaviourSchema.optional(),
  fault: z.enum(faultKinds).optional(),
  model: z.string().optional(),
  seed: z.number().optional(),
  /** What sets the arm apart, and the request fields that were sent. */
  settings: z.record(z.string(), z.unknown()).optional(),
  isolation: z.string().optional(),
  /** What else both sides of a pair must share: limits and judge. */
  conditions: plainValuesSchema.optional(),
  hashes: z.object({ task: z.string(), arm: z.string(), scorer: z.string().optional() }).optional(),
  /** Everything that the trial used, the judge and failed attempts included. */
  bill: spendingSchema.optional(),
  /** Of an errored trial's bill, what no saved reply holds, such as a program's calls. Its next attempt is billed for it. */
  unsaved: spendingSchema.optional(),
  /** What budgets counted for it, estimates included; only where the bill is unavailable. */
  budgeted: amountSchema.optional(),
  /** Its model replies came from a recording. */
  replayed: z.boolean().optional(),
  /** What weakens it as evidence. Each ends the sentence "In 3 trials of arm A, …". */
  cautions: z.array(z.string()).optional(),
  /** A hash of its program's opening request, without what differs between any two trials. */
  opening: z.string().optional(),
  /** Its prompts and replies, when they are short and it has no trajectory. */
  conversation: conversationSchema.optional(),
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

/** Two records with one key claim to be the same trial. */
export function recordKey(record: Cell & { run?: string }): string {
  return `${record.run ?? ''}${cellKey(record)}`
}

/** The one order in which records are written and summed, so that the order they arrived in never shows. */
export function compareRecords(a: TrialRecord, b: TrialRecord): number {
  return (
    compareText(a.suite, b.suite) ||
    compareText(a.task, b.task) ||
    compareText(a.arm, b.arm) ||
    a.repeat - b.repeat ||
    compareText(a.run ?? '', b.run ?? '')
  )
}

/** The name of a trial's test, in vitest and in JUnit. */
export function trialName({ task, arm, repeat }: Cell): string {
  return `${task} · ${arm} · repeat ${repeat}`
}
