import { z } from 'zod'

/** A failed coding trial gets the first that applies. */
export const missKinds = [
  'timed-out',
  'tampered',
  'asked',
  'no-change',
  'out-of-scope',
  'does-not-load',
  'targets-fail',
  'broke-tests',
  'other',
] as const
export type MissKind = (typeof missKinds)[number]

/** Each follows an arm's name. */
export const missWords: Record<MissKind, string> = {
  'timed-out': 'ran out of time',
  tampered: 'tampered with the checks',
  asked: 'asked a question and stopped',
  'no-change': 'changed nothing',
  'out-of-scope': 'changed files outside the scope',
  'does-not-load': 'left code that does not load',
  'targets-fail': 'left a check or target test failing',
  'broke-tests': 'broke tests that passed before',
  other: 'missed for another reason',
}

export const behaviourNames = [
  'toolCalls',
  'filesRead',
  'ranTests',
  'failedCommands',
  'linesChanged',
  'skillUses',
  'mcpUses',
  'falseClaim',
] as const
export type BehaviourName = (typeof behaviourNames)[number]

/** A `rate` is 0 or 1 in a trial, and its words follow an arm's name. */
export const behaviourWords: Record<BehaviourName, { words: string; scale: 'rate' | 'count' }> = {
  toolCalls: { words: 'tool calls', scale: 'count' },
  filesRead: { words: 'files read', scale: 'count' },
  ranTests: { words: 'ran the tests', scale: 'rate' },
  failedCommands: { words: 'failed commands', scale: 'count' },
  linesChanged: { words: 'lines changed', scale: 'count' },
  skillUses: { words: 'skill uses', scale: 'count' },
  mcpUses: { words: 'MCP calls', scale: 'count' },
  falseClaim: { words: 'claimed success on a miss', scale: 'rate' },
}

/** Null where it could not be seen. */
export const behaviourSchema = z.partialRecord(z.enum(behaviourNames), z.number().nullable())
export type Behaviour = z.infer<typeof behaviourSchema>

/** What a trial did and why it missed. It describes, and no verdict reads it. */
export interface Explanation {
  miss?: MissKind
  behaviour?: Behaviour
}

/** How a measured trial ended. */
export interface TrialEnd {
  passed: boolean
  timedOut: boolean
  metrics: Record<string, number | null>
  detail: Record<string, unknown> | undefined
}
