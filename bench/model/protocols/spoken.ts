import { fingerprint } from '../../text/index.js'
import type { AssistantMessage, ChatMessage, ChatRequest } from '../chat.js'
import { isRecord } from '../json-text.js'
import type { Completion, Protocol, ReportedUsage } from './protocol.js'
import { WireReply } from './wire-reply.js'

// A history is kept in the form of Chat Completions. These serve the formats into which it is translated.

export type Item = Record<string, unknown>

export type Format = 'json_schema' | 'json_object' | 'text'

/** Endpoints refuse a turn with nothing in it. */
export const NOTHING_SAID = '(nothing)'

/** Endpoints word the refusal of a format in too many ways to list, so any rejection is reason to try a plainer one. */
export function plainerFormat<Dialect extends { format: Format }>(
  request: ChatRequest,
  tried: Dialect,
): Dialect | undefined {
  if (request.responseSchema === undefined || tried.format === 'text') return undefined
  return { ...tried, format: tried.format === 'json_schema' ? 'json_object' : 'text' }
}

/** Keeps a reply's own items in its message, since providers want their signed reasoning back, unchanged and in place. */
export function withItems(completion: Completion, protocol: string, items: Item[]): Completion {
  const { message } = completion
  return { ...completion, message: { ...message, received: { protocol, items, of: hashOf(message) } } }
}

/** The items that a message came as, unless it came in another format or has been edited since. */
export function itemsOf(message: AssistantMessage, protocol: string): Item[] | undefined {
  const { received } = message
  const fits = received?.protocol === protocol && received.items.length > 0 && received.of === hashOf(message)
  return fits ? received.items : undefined
}

function hashOf({ content, tool_calls: calls = [] }: AssistantMessage): string {
  return fingerprint([content, calls])
}

export function systemText(messages: readonly ChatMessage[]): string | undefined {
  return messages.flatMap(({ role, content }) => (role === 'system' ? [content] : [])).join('\n\n') || undefined
}

/** Joins each run of messages from one side, so that all results of one reply's tool calls come in one turn. */
export function inTurns(
  messages: readonly ChatMessage[],
  partsOf: (message: ChatMessage) => Item[],
): { byModel: boolean; parts: Item[] }[] {
  const turns: { byModel: boolean; parts: Item[] }[] = []
  for (const message of messages.filter(({ role }) => role !== 'system')) {
    const byModel = message.role === 'assistant'
    if (turns.at(-1)?.byModel !== byModel) turns.push({ byModel, parts: [] })
    turns.at(-1)?.parts.push(...partsOf(message))
  }
  return turns
}

/** One `extraBody` serves arms of several providers, so `reasoning_effort` is put where each format has it. */
export function extraFields({ extraBody }: ChatRequest, forEffort: (effort: string) => Item): Item {
  const { stream: _stream, reasoning_effort: effort, ...rest } = extraBody ?? {}
  return merged(typeof effort === 'string' ? forEffort(effort) : {}, rest)
}

/** Objects are merged at every depth, and what is undefined is left out. */
export function merged(...all: Item[]): Item {
  const result: Item = {}
  for (const [key, value] of all.flatMap((each) => Object.entries(each))) {
    const before = result[key]
    if (value !== undefined) result[key] = isRecord(before) && isRecord(value) ? merged(before, value) : value
  }
  return result
}

/** A whole response, as the gateway would read it. */
export function readWhole(fold: Protocol['fold'], body: unknown): WireReply & ReportedUsage {
  const reply = new WireReply()
  fold(reply, body)
  return reply
}

export function bearer(key: string | undefined): Record<string, string> {
  return key === undefined ? {} : { authorization: `Bearer ${key}` }
}
