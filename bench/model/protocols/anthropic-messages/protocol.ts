import { z } from 'zod'
import { tryParseJson } from '../../../files/index.js'
import type { ChatMessage, ChatRequest } from '../../chat.js'
import { isStrict } from '../../strict-schema.js'
import { completionOf } from '../chat-completions/completion.js'
import { label } from '../fields.js'
import type { Completion, SpokenProtocol } from '../protocol.js'
import {
  extraFields,
  inTurns,
  itemsOf,
  merged,
  NOTHING_SAID,
  readWhole,
  systemText,
  withItems,
  type Item,
} from '../spoken.js'
import { reader } from './wire.js'

interface Dialect {
  takesSchema: boolean
  /** The format demands a limit, so this one is sent when the user set none. */
  maxTokens: number
}

export const anthropicMessages: SpokenProtocol<Dialect> = {
  ...reader,
  path: () => 'messages',
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key !== undefined && { 'x-api-key': key }) }),
  firstDialect: () => ({ takesSchema: true, maxTokens: 32_000 }),
  nextDialect,
  encode,
  decode,
  usage: (body) => readWhole(reader.fold, body),
}

function nextDialect(request: ChatRequest, tried: Dialect, _first: Dialect, message: string): Dialect | undefined {
  // "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens"
  const most = Number(/max_tokens: \d+ > (\d+)/.exec(message)?.[1])
  if (request.maxTokens === undefined && most < tried.maxTokens) return { ...tried, maxTokens: most }
  return request.responseSchema && tried.takesSchema ? { ...tried, takesSchema: false } : undefined
}

function encode(request: ChatRequest, dialect: Dialect): { json: string; sent: Item } {
  const { model, messages, temperature, maxTokens = dialect.maxTokens, tools = [], responseSchema } = request
  const extra = extraFields(request, (effort) => (effort === 'none' ? {} : { output_config: { effort } }))
  const schema = dialect.takesSchema && responseSchema && isStrict(responseSchema.schema) && responseSchema.schema
  const own = {
    model,
    temperature,
    max_tokens: maxTokens,
    output_config: schema ? { format: { type: 'json_schema' } } : undefined,
  }
  const turns = inTurns(messages, blocksOf)
  // Other providers cache a growing history by themselves. Without this mark, a Claude arm would cost several times more.
  const last = tools.length > 0 ? turns.at(-1)?.parts : undefined
  last?.push({ ...last.pop(), cache_control: { type: 'ephemeral' } })
  const rest = {
    output_config: schema ? { format: { schema: withoutBounds(schema) } } : undefined,
    system: systemText(messages),
    messages: turns.map(({ byModel, parts }) => ({ role: byModel ? 'assistant' : 'user', content: parts })),
    tools:
      tools.length > 0 ? tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })) : undefined,
  }
  return { json: JSON.stringify(merged(own, rest, extra)), sent: merged(own, extra) }
}

/** The API refuses bounds in a schema. The prompt and zod still hold them. */
function withoutBounds(schema: Item): unknown {
  return JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    /^(?:min|max)(?:Items|Length)$/.test(key) && typeof value === 'number' ? undefined : value,
  )
}

function blocksOf(message: ChatMessage): Item[] {
  if (message.role === 'tool')
    return [{ type: 'tool_result', tool_use_id: message.tool_call_id, content: message.content }]
  const text = message.content?.trim() ? [{ type: 'text', text: message.content }] : []
  const calls = message.role === 'assistant' ? (message.tool_calls ?? []) : []
  const uses = calls.map(({ id, function: { name, arguments: json } }) => ({
    type: 'tool_use',
    id,
    name,
    input: tryParseJson(json) ?? {},
  }))
  const received = message.role === 'assistant' ? itemsOf(message, reader.name) : undefined
  if (text.length + uses.length === 0) return [{ type: 'text', text: NOTHING_SAID }]
  return received ?? [...text, ...uses]
}

const messageSchema = z.object({
  stop_reason: label,
  content: z.array(
    z.looseObject({ type: z.string(), text: label, id: label, name: label, input: z.unknown().optional() }),
  ),
})

function decode(body: unknown, turn: number): Completion | undefined {
  const { data } = messageSchema.safeParse(body)
  if (!data) return undefined
  const { model, finish } = readWhole(reader.fold, body)
  const uses = data.content.filter(({ type }) => type === 'tool_use')
  const text = data.content.map((block) => (block.type === 'text' && block.text) || '').join('')
  const completion = completionOf(
    {
      model,
      text,
      refusal: data.stop_reason === 'refusal' ? text || 'The model declined.' : undefined,
      calls: uses.map(({ id, name, input }) => ({ id, name, arguments: input })),
      cutBy: finish === 'length' ? finish : undefined,
    },
    turn,
  )
  if (!completion) return undefined
  const items = data.content.flatMap((block) => {
    const call = completion.toolCalls[uses.indexOf(block)]
    if (call) return [{ ...block, id: call.id, input: call.arguments }]
    return block.type === 'text' && !block.text?.trim() ? [] : [block]
  })
  return withItems(completion, reader.name, items)
}
