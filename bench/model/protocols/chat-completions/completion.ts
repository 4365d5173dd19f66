import { z } from 'zod'
import type { AssistantMessage, ChatReply, ToolCall, Usage } from '../../chat.js'
import { isRecord, parseJson } from '../../json-text.js'

const amount = z.number().min(0).optional().catch(undefined)
const label = z.string().optional().catch(undefined)

const wireUsageSchema = z.object({
  prompt_tokens: amount,
  completion_tokens: amount,
  total_tokens: amount,
  prompt_cache_hit_tokens: amount,
  prompt_tokens_details: z.object({ cached_tokens: amount }).nullish().catch(undefined),
  completion_tokens_details: z.object({ reasoning_tokens: amount }).nullish().catch(undefined),
  cost: amount,
})

const wireCallSchema = z.looseObject({
  id: label,
  function: z.looseObject({ name: label, arguments: z.unknown().optional() }),
})

const wireMessageSchema = z.looseObject({
  content: z.union([z.string(), z.array(z.looseObject({ type: label, text: label }))]).nullish(),
  tool_calls: z.array(wireCallSchema).nullish(),
})

const choiceSchema = z.object({ message: wireMessageSchema, finish_reason: label })

const completionSchema = z.object({
  model: label,
  system_fingerprint: label,
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: wireUsageSchema.nullish().catch(undefined),
})

export interface Completion extends Pick<
  ChatReply,
  'text' | 'refusal' | 'toolCalls' | 'message' | 'finishReason' | 'usage'
> {
  model: string | undefined
  reportedCost: number | undefined
  fromOllama: boolean
}

/** Reads a response body, or gives undefined when it is no completion. `turn` keeps the ids that we supply unique. */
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
    usage: data.usage ? readUsage(data.usage) : null,
    model: data.model || undefined,
    reportedCost: data.usage?.cost,
    fromOllama: data.system_fingerprint === 'fp_ollama',
  }
}

function readUsage(usage: z.infer<typeof wireUsageSchema>): Usage | null {
  const { prompt_tokens: prompt, completion_tokens: counted, total_tokens: total } = usage
  // No prompt is empty, so zero is a placeholder.
  if (!prompt || (counted === undefined && total === undefined)) return null
  // Some endpoints leave reasoning out of the completion count, but not out of the total.
  const completion = Math.max(counted ?? 0, (total ?? 0) - prompt)
  const cached = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens
  const reasoning = usage.completion_tokens_details?.reasoning_tokens
  return {
    prompt,
    completion,
    ...(cached !== undefined && { cached: Math.min(cached, prompt) }),
    ...(reasoning !== undefined && { reasoning }),
  }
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
  const value = parseJson(json)
  if (isRecord(value)) return { arguments: value, json }
  const fault = value === undefined ? 'are not valid JSON' : 'must be a JSON object'
  return { arguments: {}, json: '{}', problem: `The arguments ${fault}: ${json.slice(0, 200)}` }
}
