import { z } from 'zod'

export const builtInOptionsSchema = z.object({
  /** For the built-in agent. */
  maxTurns: z.int().min(1).default(12),
  /** Seconds that one command of the built-in agent may take. */
  commandTimeout: z.number().positive().default(60),
  /** An edit format, for which the built-in agent gets an `edit` tool in every arm. */
  editTool: z.string().min(1).optional(),
})
export type BuiltInOptions = z.output<typeof builtInOptionsSchema>
