import { tryParseJson } from '../files/index.js'
import type { ChatMessage, ChatReply } from '../model/chat.js'

/** A whole HTTP answer. A body that is no string is sent as JSON. */
export interface StubAnswer {
  status?: number
  headers?: Record<string, string>
  body?: unknown
  /** After the body, if there is one, the connection is reset or left hanging. */
  end?: 'whole' | 'reset' | 'stall'
}

/** Failures that pass when the request is sent again. */
export const failures = {
  '429': { status: 429, headers: { 'retry-after-ms': '5' }, body: { error: { message: 'Rate limit reached' } } },
  '500': { status: 500, body: { error: { message: 'The server had an error' } } },
  reset: { end: 'reset' },
  stall: { end: 'stall' },
  'broken-json': { body: '{"choices":[{"message":{"role":"assis' },
  'error-in-200': { body: { error: { code: 502, message: 'Provider returned error' } } },
  'error-array': { status: 503, body: [{ error: { code: 503, message: 'The model is overloaded' } }] },
} satisfies Record<string, StubAnswer>

export function completionOf({ message, finishReason, usage }: ChatReply, model: string): Record<string, unknown> {
  return {
    object: 'chat.completion',
    model,
    choices: [{ index: 0, message, finish_reason: finishReason }],
    usage: usage && { prompt_tokens: usage.prompt, completion_tokens: usage.completion },
  }
}

const REASONING = 'Let me think.'

/** The same reply, in shapes that real providers send. */
export function quirkyCompletion(reply: ChatReply, model: string, random: () => number): StubAnswer {
  const sometimes = (): boolean => random() < 0.3
  const calls = reply.toolCalls.map((call) => ({
    id: sometimes() ? '' : call.id,
    type: 'function',
    function: { name: call.name, arguments: sometimes() ? call.arguments : JSON.stringify(call.arguments) },
  }))
  const message = { role: 'assistant', content: reply.text || null, tool_calls: calls, reasoning_content: REASONING }
  const completion = {
    ...completionOf(reply, model),
    choices: [{ index: 0, message, finish_reason: sometimes() ? 'stop' : reply.finishReason }],
    ...(random() < 0.05 && { usage: undefined }),
  }
  return { body: `${sometimes() ? '\n\n\n' : ''}${JSON.stringify(completion)}` }
}

/** The 400 that one provider or another would give this request. */
export function strictRejection(body: Record<string, unknown> & { messages: ChatMessage[] }): StubAnswer | undefined {
  const message = settingsProblem(body) ?? historyProblem(body.messages)
  return message === undefined ? undefined : { status: 400, body: { error: { message } } }
}

function settingsProblem(body: Record<string, unknown>): string | undefined {
  if ('max_tokens' in body) return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
  if ('temperature' in body) return "Unsupported parameter: 'temperature'."
  const format = JSON.stringify(body['response_format'] ?? null)
  return format.includes('json_schema') ? 'This response_format type is unavailable now' : undefined
}

function historyProblem(messages: ChatMessage[]): string | undefined {
  const answered = new Set(messages.flatMap((message) => (message.role === 'tool' ? [message.tool_call_id] : [])))
  for (const message of messages) {
    if (message.role !== 'assistant' || message.tool_calls === undefined) continue
    if (message['reasoning_content'] !== REASONING) return 'The reasoning_content must be passed back.'
    for (const call of message.tool_calls) {
      if (call.id === '' || !answered.has(call.id)) return `The tool call "${call.id}" has no answer.`
      if (tryParseJson(call.function.arguments) === undefined) return 'Tool arguments must be a string of valid JSON.'
    }
  }
  return undefined
}
