import { z } from 'zod'
import { MEBIBYTE, readJsonLines } from '../../files/index.js'
import { canonicalJson, sha256 } from '../../text/index.js'
import type { PoolGuard } from './similarity.js'

const messageSchema = z
  .looseObject({ role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']) })
  .refine(
    ({ content, tool_calls }) => typeof content === 'string' || Array.isArray(content ?? tool_calls),
    'give it `content`, or `tool_calls`',
  )

const chatSchema = z.object({
  messages: z
    .array(messageSchema)
    .refine((messages) => messages.some(({ role }) => role === 'assistant'), 'it has no assistant message to train on'),
  tools: z.array(z.unknown()).optional(),
})
/** One line of chat JSONL. Other keys are left out, since some trainers reject them. */
export type ChatExample = z.infer<typeof chatSchema>

export interface Replay {
  examples: ChatExample[]
  dropped: { duplicate: number; 'pool-overlap': number }
}

export function readReplay(path: string): ChatExample[] {
  return readJsonLines(path, chatSchema, { what: 'replay data file', maxBytes: 256 * MEBIBYTE })
}

/** Copies would fill the replay share and retain nothing more, so each example counts once. */
export function cleanReplay(all: readonly ChatExample[], guard: PoolGuard): Replay {
  const distinct = [...new Map(all.map((example) => [sha256(canonicalJson(example)), example])).values()]
  const examples = distinct.filter(({ messages }) => !guard.quotesPool(textsIn(messages).join('\n')))
  return {
    examples,
    dropped: { duplicate: all.length - distinct.length, 'pool-overlap': distinct.length - examples.length },
  }
}

/** Everything but the system prompt, which many examples share. */
export function textOf({ messages }: ChatExample): string {
  return textsIn(messages.filter(({ role }) => role !== 'system').map(({ role: _role, ...rest }) => rest)).join('\n')
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : []
}
