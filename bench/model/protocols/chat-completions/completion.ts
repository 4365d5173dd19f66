import { z } from 'zod'
import { tryParseJson } from '../../../files/index.js'
import type { AssistantMessage, ToolCall } from '../../chat.js'
import { isRecord } from '../../json-text.js'
import { label } from '../fields.js'
import type { Completion } from '../protocol.js'

const wireCallSchema = z.looseObject({
  id: label,
  function: z.looseObject({ name: label, arguments: z.unknown().optional() }),
})

const wireMessageSchema = z.looseObject({
  content: z.union([z.string(), z.array(z.looseObject({ type: label, text: label }))]).nullish(),
  tool_calls: z.array(wireCallSchema).nullish(),
})

const choiceSchema = z.object({ message: wireMessageSchema, finish_reason: label })

const completionSchema = z.object({ model: label, choices: z.tuple([choiceSchema], z.unknown()) })

export function readCompletion(body: unknown, turn: number): Completion | undefined {
  const { data } = completionSchema.safeParse(body)
  if (!data) return undefined
  const [{ message: received, finish_reason: finishReason = null }] = data.choices
  const { content, tool_calls: wireCalls, ...rest } = received
  const text = Array.isArray(content)
    ? content.map((part) => (part.type === 'text' && part.text) || '').join('')
    : content
  const refusal = typeof rest['refusal'] === 'string' && rest['refusal'] !== '' ? rest['refusal'] : undefined
  const calls = readCalls(wireCalls ?? [], turn)
  // Endpoints reject a history that holds an empty list of calls, or neither calls nor content.
  const message: AssistantMessage =
    calls.length > 0
      ? { ...rest, role: 'assistant', content: text ?? null, tool_calls: calls.map(({ wire }) => wire) }
      : { ...rest, role: 'assistant', content: text ?? refusal ?? '' }
  return {
    text: text ?? '',
    ...(refusal !== undefined && { refusal }),
    toolCalls: calls.map(({ call }) => call),
    message,
    finishReason,
    model: data.model || undefined,
  }
}

interface Said {
  model: string | undefined
  text: string
  refusal?: string | undefined
  calls: { id?: string | undefined; name?: string | undefined; arguments?: unknown }[]
  /** Why it ended, when not by its own choice. */
  cutBy: string | undefined
}

/** What a model said in another format, with the same repairs to its tool calls. */
export function completionOf({ model, text, refusal, calls, cutBy }: Said, turn: number): Completion | undefined {
  const message = {
    content: text || null,
    ...(refusal && { refusal }),
    tool_calls: calls.map(({ id, name, arguments: given }) => ({ id, function: { name, arguments: given } })),
  }
  const reason = cutBy ?? (calls.length > 0 ? 'tool_calls' : 'stop')
  return readCompletion({ model, choices: [{ message, finish_reason: reason }] }, turn)
}

type WireCall = NonNullable<AssistantMessage['tool_calls']>[number]

function readCalls(received: z.infer<typeof wireCallSchema>[], turn: number): { call: ToolCall; wire: WireCall }[] {
  return received.map((original, index) => {
    const isOwn = received.findIndex((other) => other.id === original.id) === index
    const id = original.id && isOwn ? original.id : `call_${turn}_${index}`
    const name = original.function.name || 'unnamed'
    const { json, ...given } = readArguments(original.function.arguments)
    return {
      call: { id, name, ...given },
      wire: { ...original, id, type: 'function', function: { ...original.function, name, arguments: json } },
    }
  })
}

function readArguments(given: unknown): Pick<ToolCall, 'arguments' | 'problem'> & { json: string } {
  const json = (typeof given === 'string' ? given : JSON.stringify(given ?? {})).trim() || '{}'
  const value = tryParseJson(json)
  if (isRecord(value)) return { arguments: value, json }
  const fault = value === undefined ? 'are not valid JSON' : 'must be a JSON object'
  return { arguments: {}, json: '{}', problem: `The arguments ${fault}: ${json.slice(0, 200)}` }
}
