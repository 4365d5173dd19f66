import type { z } from 'zod'
import { codeOf } from '../files/index.js'
import { jsonSchemaOf, type ToolCall, type ToolSpec } from '../model/index.js'
import { PathEscape } from '../workspace/index.js'
import type { Assignment } from './agent.js'

export interface Tool {
  spec: ToolSpec
  call: (input: unknown, assignment: Assignment) => string | Promise<string>
}

/** The model asked for something that cannot be done. It is told why, and goes on. */
export class ToolError extends Error {
  override readonly name: string = 'ToolError'
}

export function defineTool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  act: (input: Input, assignment: Assignment) => string | Promise<string>,
): Tool {
  return {
    spec: { name, description, parameters: jsonSchemaOf(schema) },
    call: (input, assignment) => {
      const parsed = schema.safeParse(input)
      if (parsed.success) return act(parsed.data, assignment)
      throw new ToolError(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '))
    },
  }
}

/** A model that guesses at paths otherwise goes on guessing until its turns run out. */
const WHERE_TO_LOOK = "Paths are relative to the repository's root, and list_files shows them."

/** What a path that the model chose can cause. Anything else, such as a full disk, is not the model's to hear. */
const PATH_PROBLEMS: Record<string, string> = {
  ENOENT: `there is no such file or folder. ${WHERE_TO_LOOK}`,
  EISDIR: 'that is a folder',
  ENOTDIR: 'a part of that path is a file',
  EEXIST: 'a part of that path is a file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  ELOOP: 'too many links',
  ENAMETOOLONG: 'that name is too long',
}

export async function callTool(tools: readonly Tool[], call: ToolCall, assignment: Assignment): Promise<string> {
  const tool = tools.find(({ spec }) => spec.name === call.name)
  if (!tool) return `Error: there is no tool ${call.name}. Use ${tools.map(({ spec }) => spec.name).join(', ')}.`
  if (call.problem !== undefined) return `Error: ${call.problem}`
  try {
    return await tool.call(call.arguments, assignment)
  } catch (error) {
    if (error instanceof PathEscape) return `Error: that path leads outside the repository. ${WHERE_TO_LOOK}`
    const problem = error instanceof ToolError ? error.message : PATH_PROBLEMS[codeOf(error) ?? '']
    if (problem === undefined) throw error
    return `Error: ${problem}`
  }
}
