import { z } from 'zod'
import { editFormats, errorClasses, rungs, type ErrorClass } from '../outcome.js'

/** From this turn on, a first slip is put down to the length of the conversation. */
export const LATE_TURN = 6

const replySchema = z.object({
  /** Counts from 1. */
  turn: z.int().min(1),
  outcome: z.enum(['strict', 'repaired', 'refused']),
  errorClass: z.enum(errorClasses).optional(),
  /** Why it was refused. */
  reason: z.string().optional(),
  repairs: z.array(z.object({ rung: z.enum(rungs), count: z.int() })),
})
export type ReplyNote = z.infer<typeof replySchema>

/** The `detail` of a battery record. The raw replies are in its attachment `replies.json`. */
export const editsDetailSchema = z.object({
  schemaVersion: z.literal(1),
  model: z.string(),
  format: z.enum(editFormats),
  exampleVersion: z.string(),
  /** The hash of the pool that the task was drawn from. */
  pool: z.string(),
  /** What each turn asked for. Older records lack it. */
  instructions: z.array(z.string()).optional(),
  replies: z.array(replySchema),
  reminders: z.int(),
  /** Why the trial was no raw pass; null when it was one. */
  errorClass: z.enum(errorClasses).nullable(),
  /** The start of the first block that was not strict. */
  rawBlock: z.string().optional(),
})
export type EditsDetail = z.infer<typeof editsDetailSchema>

/** `unfinished`: the loop gave up, or time or the context window ran out. */
export type FinalState = 'right' | 'wrong' | 'unfinished'

/** Classes a trial by what cost it the pass: the behaviour, else the first refusal, else the first repair. */
export function classifyTrial(replies: readonly ReplyNote[], ending: FinalState): ErrorClass | null {
  if (ending === 'wrong') return 'SEMANTIC-DRIFT'
  const first = replies.find(({ outcome }) => outcome !== 'strict')
  if (!first) return ending === 'right' ? null : 'CONTEXT-DRIFT'
  if (first.turn >= LATE_TURN) return 'CONTEXT-DRIFT'
  const refusal = ending === 'unfinished' ? replies.find(({ outcome }) => outcome === 'refused') : undefined
  return (refusal ?? first).errorClass ?? 'MALFORMED-MARKERS'
}

export const sides = ['harness', 'contract', 'data'] as const
export type SideToFix = (typeof sides)[number]

/** The side that a trial's failure is evidence for, if any. `repeats` are all the trials of its task. */
export function sideToFix(trial: EditsDetail, repeats: readonly EditsDetail[]): SideToFix | undefined {
  const slip = firstSlip(trial)
  if (trial.errorClass === 'WRONG-HUNK-COUNTS') return 'contract'
  if (trial.errorClass === 'SEMANTIC-DRIFT') return 'data'
  // Time that ran out before any reply says nothing of a long conversation.
  if (trial.errorClass === 'CONTEXT-DRIFT') return trial.replies.length > 0 ? 'harness' : undefined
  if (slip?.outcome === 'repaired' || slip?.reason === 'cut-off') return 'harness'
  return repeats.length > 1 && repeats.every(holdsBrokenEdit) ? 'data' : undefined
}

function firstSlip({ replies }: EditsDetail): ReplyNote | undefined {
  return replies.find(({ outcome }) => outcome !== 'strict')
}

/** A reply with no edit at all may be the fault of the prompt, the format or the model. */
function holdsBrokenEdit(trial: EditsDetail): boolean {
  const reason = firstSlip(trial)?.reason
  return trial.errorClass === 'MALFORMED-MARKERS' && reason !== undefined && !['no-edit', 'think-only'].includes(reason)
}
