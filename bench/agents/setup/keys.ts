import { z } from 'zod'
import { InputError } from '../../files/index.js'

const text = z.string().min(1)
const VARIABLE = /^[A-Za-z_]\w*$/

/** The keys of an arm that set its agent's program up. */
export const setupKeysSchema = z.object({
  /** A skill's folder, or a folder of skills. They are put where the program finds them. */
  skills: text.optional(),
  /** A file of MCP servers, in the form of `.mcp.json`. */
  mcp: text.optional(),
  /** Reasoning effort, in the program's own words. */
  effort: z
    .string()
    .regex(/^[A-Za-z]+$/, 'give a level, such as low or high')
    .optional(),
  /** A folder whose files are written over the copy. They are no change of the agent's. */
  files: text.optional(),
  /** More arguments for the program: a list, or a line that is split as a shell would. */
  args: z.union([text, z.array(z.string())]).optional(),
  /** More variables for the program: a map, or a line such as `A=1 B='two words'`. */
  env: z.union([text, z.record(z.string().regex(VARIABLE), z.union([z.string(), z.number(), z.boolean()]))]).optional(),
  /** When the agent stops with a question, the simulated user answers. */
  ask: z.literal('user').optional(),
})
export type SetupKeys = z.infer<typeof setupKeysSchema>

/** Refuses a key for an agent that has no such notion, where it would change nothing. */
export function refuseOtherKeys(given: SetupKeys, who: string, taken: readonly (keyof SetupKeys)[]): void {
  const key = setupKeysSchema.keyof().options.find((each) => given[each] !== undefined && !taken.includes(each))
  if (key !== undefined)
    throw new InputError(`${who} takes no \`${key}\`. Remove it, or choose an agent that does, such as agent=codex.`)
}
