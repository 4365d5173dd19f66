import { z } from 'zod'
import type { ChatMessage, ChatRequest } from '../../chat.js'
import { isStrict } from '../../strict-schema.js'
import { completionOf } from '../chat-completions/completion.js'
import { label, listOf } from '../fields.js'
import type { Completion, SpokenProtocol } from '../protocol.js'
import {
  bearer,
  extraFields,
  itemsOf,
  merged,
  plainerFormat,
  readWhole,
  withItems,
  type Format,
  type Item,
} from '../spoken.js'
import { reader } from './wire.js'

interface Dialect {
  format: Format
  /** A model that does not reason refuses to include its reasoning. */
  noReasoning?: true
}

/** OpenAI's Responses API. Nothing is stored there, so reasoning comes back encrypted and is sent again. */
export const responses: SpokenProtocol<Dialect> = {
  ...reader,
  path: () => 'responses',
  headers: bearer,
  firstDialect: () => ({ format: 'json_schema' }),
  nextDialect: (request, tried, _first, message) =>
    !tried.noReasoning && /encrypted.content|\binclude\b/i.test(message)
      ? { ...tried, noReasoning: true }
      : plainerFormat(request, tried),
  encode,
  decode,
  usage: (body) => readWhole(reader.fold, body),
}

function encode(request: ChatRequest, { format, noReasoning }: Dialect): { json: string; sent: Item } {
  const { model, messages, temperature, maxTokens, tools = [], responseSchema: wanted } = request
  const extra = extraFields(request, (effort) => ({ reasoning: { effort } }))
  const text = wanted && format !== 'text' ? { format: { type: format } } : undefined
  const own = { model, temperature, max_output_tokens: maxTokens, text }
  const schema = wanted && format === 'json_schema' && { format: { ...wanted, strict: isStrict(wanted.schema) } }
  const rest = {
    text: schema || undefined,
    store: false,
    include: noReasoning ? undefined : ['reasoning.encrypted_content'],
    input: messages.flatMap(inputOf),
    // Tools are strict unless they say otherwise, which would make every optional argument required.
    tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', ...tool, strict: false })) : undefined,
  }
  return { json: JSON.stringify(merged(own, rest, extra)), sent: merged(own, extra) }
}

function inputOf(message: ChatMessage): Item[] {
  if (message.role === 'tool')
    return [{ type: 'function_call_output', call_id: message.tool_call_id, output: message.content }]
  if (message.role !== 'assistant') return [{ role: message.role, content: message.content }]
  const { content: text, tool_calls: calls = [] } = message
  return (
    itemsOf(message, reader.name) ?? [
      ...(text ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }] : []),
      ...calls.map(({ id, function: { name, arguments: json } }) => ({
        type: 'function_call',
        call_id: id,
        name,
        arguments: json,
      })),
    ]
  )
}

const outputSchema = z.object({ output: z.array(z.record(z.string(), z.unknown())) })
const callSchema = z.object({ call_id: label, name: label, arguments: z.unknown().optional() })
const partsSchema = listOf(z.object({ text: label, refusal: label }))

function decode(body: unknown, turn: number): Completion | undefined {
  const output = outputSchema.safeParse(body).data?.output
  if (!output) return undefined
  const { model, finish } = readWhole(reader.fold, body)
  const parts = output.flatMap((item) => (item['type'] === 'message' ? partsSchema.parse(item['content']) : []))
  const callItems = output.filter((item) => item['type'] === 'function_call')
  const completion = completionOf(
    {
      model,
      text: parts.map(({ text = '' }) => text).join(''),
      refusal: parts.find(({ refusal }) => refusal)?.refusal,
      calls: callItems.map((item) => callSchema.parse(item)).map((call) => ({ ...call, id: call.call_id })),
      cutBy: finish === 'filtered' ? 'content_filter' : finish === 'length' ? finish : undefined,
    },
    turn,
  )
  if (!completion) return undefined
  // Reasoning that nothing follows, as in a reply that was cut off, is refused when it comes back.
  const whole = output.slice(0, output.findLastIndex((item) => item['type'] !== 'reasoning') + 1)
  const items = whole.flatMap((item) => {
    if (item['type'] === 'reasoning' && !item['encrypted_content'] && !item['content']) return []
    const call = completion.message.tool_calls?.[callItems.indexOf(item)]
    return [call ? { ...item, call_id: call.id, arguments: call.function.arguments } : item]
  })
  return withItems(completion, reader.name, items)
}
