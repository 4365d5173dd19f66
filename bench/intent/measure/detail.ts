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
  changed: z.array(z.string()).optional(),
  unintended: z.array(z.string()).optional(),
  testFiles: z.array(z.string()).optional(),
  /** Tests and runner configuration that were put back before the checks. */
  restored: z.array(z.string()).optional(),
  checks: z.array(checkDetailSchema).optional(),
  /** LLM-judged. */
  judge: judgementSchema.optional(),
})
export type IntentDetail = z.infer<typeof intentDetailSchema>

const LONGEST_LIST = 50

export function clipList(paths: readonly string[]): string[] {
  return paths.slice(0, LONGEST_LIST)
}
