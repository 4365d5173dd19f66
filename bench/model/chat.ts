import { z } from 'zod'

/** An assistant message as the provider sent it; reasoning fields ride along, since providers want them back. */
const assistantMessageSchema = z.looseObject({
  role: z.literal('assistant'),
  content: z.string().nullable(),
  tool_calls: z
    .array(
      z.looseObject({
        id: z.string(),
        type: z.literal('function'),
        function: z.looseObject({ name: z.string(), arguments: z.string() }),
      }),
    )
    .optional(),
  /** The same reply in a format other than Chat Completions. `of` is a hash of the fields above. */
  received: z
    .object({ protocol: z.string(), items: z.array(z.record(z.string(), z.unknown())), of: z.string() })
    .optional(),
})
export type AssistantMessage = z.infer<typeof assistantMessageSchema>

export type ChatMessage =
  | { role: 'system' | 'user'; content: string }
  | AssistantMessage
  | { role: 'tool'; tool_call_id: string; content: string }

export interface ToolSpec {
  name: string
  description: string
  /** A JSON Schema. */
  parameters: Record<string, unknown>
}

export interface ChatRequest {
  messages: ChatMessage[]
  tools?: ToolSpec[]
  /** Asks for JSON of this shape where the endpoint can enforce it. */
  responseSchema?: { name: string; schema: Record<string, unknown> }
  model?: string
  temperature?: number
  maxTokens?: number
  seed?: number
  /** More fields for the request body, such as `reasoning_effort`. */
  extraBody?: Record<string, unknown>
  /** What the call is for. It is never sent. `judge` and `user` calls are billed, but not held against the arm. */
  purpose?: string
}

const toolCallSchema = z.object({
  id: z.string(),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  /** Why the arguments could not be read; they are then empty. Answer the call with this. */
  problem: z.string().optional(),
})
export type ToolCall = z.infer<typeof toolCallSchema>

/** Tokens read from the cache and written to it are part of `prompt`, reasoning tokens part of `completion`. */
const usageSchema = z.object({
  prompt: z.number(),
  completion: z.number(),
  cached: z.number().optional(),
  cacheWrite: z.number().optional(),
  /** The part of `cacheWrite` that is kept for an hour, which costs more. */
  cacheWriteHour: z.number().optional(),
  reasoning: z.number().optional(),
})
export type Usage = z.infer<typeof usageSchema>

export const chatReplySchema = z.object({
  text: z.string(),
  refusal: z.string().optional(),
  toolCalls: z.array(toolCallSchema),
  /** Append this to the history. */
  message: assistantMessageSchema,
  finishReason: z.string().nullable(),
  model: z.string(),
  /** Null when the provider gave none. */
  usage: usageSchema.nullable(),
  /** Null when no price is known. */
  costUsd: z.number().nullable(),
  /** Time lost to failed attempts, back-off and queueing, which is not the arm's time. */
  waitedMs: z.number(),
  /** The body fields that were sent, other than messages, tools and the schema itself. */
  sent: z.record(z.string(), z.unknown()),
  /** Why it may not have answered the whole prompt. */
  doubt: z.string().optional(),
})
export type ChatReply = z.infer<typeof chatReplySchema>

/** All that an instrument needs of a model. In a suite, this is `trial.chat`. */
export type Chat = (request: ChatRequest) => Promise<ChatReply>

export interface CallOptions {
  signal?: AbortSignal
  /** Called before each attempt, with the endpoint and the service tier where there are any. It throws to end the call. */
  beforeSend?: (endpoint?: string, tier?: string) => void
  /** Called with true when the call starts to wait (queue or back-off), with the failed attempt's length, and with false when it goes on. */
  onWait?: (waiting: boolean, lostMs: number) => void
  /** Called for each failed attempt that the provider may still bill, with its usage or an estimate. */
  onWaste?: (spent: { usage: Usage; costUsd: number | null }) => void
}

export interface ChatModel {
  /** The model that a request without `model` goes to. */
  readonly name: string
  readonly mock: boolean
  /** Dollars for this much use, or null when no price is known. Absent for a model that reports no usage. */
  price?: (usage: Usage) => number | null
  chat: (request: ChatRequest, options?: CallOptions) => Promise<ChatReply>
}

/** What a mock script answers: plain text, or tool calls. */
export type MockReply = string | { text?: string; toolCalls: { name: string; arguments: Record<string, unknown> }[] }

export type MockScript = (request: ChatRequest) => MockReply | Promise<MockReply>

/** The conversation outgrew the model. That is the arm's doing, so the trial fails. */
export class ContextOverflow extends Error {
  override readonly name: string = 'ContextOverflow'
}

/** The model's output stayed invalid after its retries. That is the arm's doing, so the trial fails. */
export class InvalidOutput extends Error {
  override readonly name: string = 'InvalidOutput'
}
