import { z } from 'zod'
import { tryParseJson } from '../../files/index.js'
import { askJson, ContextOverflow, InvalidOutput, type Chat, type ChatMessage } from '../../model/index.js'
import { languageOf, syntaxErrorsIn, withTree } from '../../syntax/index.js'
import { applyReply, withChanges } from '../apply.js'
import { whyWrong, type Confinement } from '../battery/behaviour.js'
import type { EditsDetail } from '../battery/detail.js'
import { isPlainPath } from '../paths.js'
import { requestPrompt, systemPrompt } from '../prompts.js'
import { inventTaskPrompt } from './prompts.js'
import type { PoolGuard } from './similarity.js'

export type DropReason =
  | 'no-task'
  | 'pool-overlap'
  | 'not-strict'
  | 'does-not-parse'
  | 'wrong-behaviour'
  | 'nothing-to-change'
  | 'near-duplicate'
  | 'teacher-fault'
  | 'stopped'

const inventedSchema = z.object({
  path: z
    .string()
    .regex(/\.m?js$/)
    .refine(isPlainPath, 'give a relative path'),
  code: z.string().min(1),
  request: z.string().min(1),
  checks: z
    .array(
      z.object({
        expression: z.string().min(1),
        expected: z.string().refine((text) => tryParseJson(text) !== undefined, 'give JSON text'),
      }),
    )
    .min(1),
})
export type InventedTask = z.infer<typeof inventedSchema>

export interface Example {
  messages: ChatMessage[]
  /** What sets it apart: everything but the system prompt. */
  text: string
}

export interface Teaching extends Confinement {
  chat: Chat
  guard: PoolGuard
}

/** Has the teacher invent a task and then solve it under the battery's own prompt, and verifies the answer. */
export async function regenerate(
  failure: EditsDetail,
  variant: number,
  teaching: Teaching,
): Promise<Example | DropReason> {
  const { chat, guard } = teaching
  const asking = { messages: [{ role: 'user' as const, content: inventTaskPrompt(failure, variant) }], purpose: 'task' }
  const task = await askJson(chat, asking, inventedSchema).catch(unlessFault)
  if (!task) return 'no-task'
  const files = { [task.path]: task.code.endsWith('\n') ? task.code : `${task.code}\n` }
  const request = requestPrompt(files, task.request)
  if (guard.quotesPool(request) || guard.renamesPool(task.code)) return 'pool-overlap'
  const messages: ChatMessage[] = [
    { role: 'system', content: systemPrompt(failure.format) },
    { role: 'user', content: request },
  ]
  const reply = await chat({ messages, purpose: 'edit' }).catch(unlessFault)
  if (!reply || reply.finishReason === 'length') return 'not-strict'
  const result = applyReply(reply.text, files, { format: failure.format })
  if (result.outcome !== 'strict') return 'not-strict'
  const after = withChanges(files, result.changes)
  if ([reply.text, ...Object.values(after)].some((text) => guard.quotesPool(text))) return 'pool-overlap'
  return (
    (await verify(task, files, after, teaching)) ?? {
      messages: [...messages, { role: 'assistant', content: reply.text }],
      text: `${request}\n${reply.text}`,
    }
  )
}

function unlessFault(error: unknown): undefined {
  if (error instanceof InvalidOutput || error instanceof ContextOverflow) return undefined
  throw error
}

async function verify(
  { checks }: InventedTask,
  files: Record<string, string>,
  after: Record<string, string>,
  confinement: Confinement,
): Promise<DropReason | undefined> {
  for (const [path, text] of Object.entries(after)) {
    const language = languageOf(path)
    if (language && (await withTree(language, text, syntaxErrorsIn)).length > 0) return 'does-not-parse'
  }
  const task = {
    files,
    expect: Object.fromEntries(
      checks.map(({ expression, expected }) => [expression, z.json().parse(tryParseJson(expected))]),
    ),
  }
  if ((await whyWrong(task, after, confinement)) !== undefined) return 'wrong-behaviour'
  // Checks that passed before the edit say nothing about it.
  return (await whyWrong(task, files, confinement)) === undefined ? 'nothing-to-change' : undefined
}
