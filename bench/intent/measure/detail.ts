import { z } from 'zod'
import { checkDetailSchema } from '../../tasks/index.js'

const judgementSchema = z.union([
  z.object({ model: z.string(), lines: z.array(z.object({ line: z.string(), met: z.boolean(), reason: z.string() })) }),
  z.object({ model: z.string(), unavailable: z.string() }),
])
export type Judgement = z.infer<typeof judgementSchema>

/** The `detail` of an intent record. A trial that ended early lacks the later keys. Long texts and lists are cut. */
export const intentDetailSchema = z.object({
  request: z.string(),
  thinRequest: z.boolean().optional(),
  /** The task's fields that a model wrote. */
  modelWritten: z.array(z.string()).optional(),
  question: z.string().optional(),
  answer: z.string().optional(),
  /** What the agent was told, when a layer stood before it. */
  directive: z.string().optional(),
  /** How an agent's own process ended, when it was not well. */
  agentEnd: z.string().optional(),
  /** Hosts that the agent asked for, and the sandbox refused. */
  refusedHosts: z.array(z.string()).optional(),
  /** What the program's `--version` gave. */
  agentVersion: z.string().optional(),
  /** What sets the arms apart, as the wire showed it. `absent` is a control that lacks it, as it should. */
  treatment: z
    .array(z.object({ what: z.string(), state: z.enum(['arrived', 'absent', 'missing', 'leaked', 'not checked']) }))
    .optional(),
  /** How often each skill of `skills=` was opened. */
  skillUses: z.record(z.string(), z.number()).optional(),
  /** Calls of each tool of `mcp=`, as `SERVER/TOOL`, or `SERVER/*` when no tool's name was seen. */
  mcpUses: z.record(z.string(), z.number()).optional(),
  /** Settings of the run that cannot reach this arm's agent. */
  notApplied: z.array(z.string()).optional(),
  changed: z.array(z.string()).optional(),
  unintended: z.array(z.string()).optional(),
  testFiles: z.array(z.string()).optional(),
  /** Tests and runner configuration that were put back before the checks. */
  restored: z.array(z.string()).optional(),
  checks: z.array(checkDetailSchema).optional(),
  /** Literals in the diff that only the hidden tests hold. They fail nothing. */
  hiddenLiterals: z.array(z.string()).optional(),
  /** LLM-judged. */
  judge: judgementSchema.optional(),
})
export type IntentDetail = z.infer<typeof intentDetailSchema>

const LONGEST_LIST = 50

export function clipList(paths: readonly string[]): string[] {
  return paths.slice(0, LONGEST_LIST)
}
