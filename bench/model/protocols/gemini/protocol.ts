import { z } from 'zod'
import { tryParseJson } from '../../../files/index.js'
import type { AssistantMessage, ChatMessage, ChatRequest } from '../../chat.js'
import { isRecord } from '../../json-text.js'
import { completionOf } from '../chat-completions/completion.js'
import { label, listOf, maybe } from '../fields.js'
import type { Completion, SpokenProtocol } from '../protocol.js'
import {
  extraFields,
  inTurns,
  itemsOf,
  merged,
  NOTHING_SAID,
  plainerFormat,
  readWhole,
  systemText,
  withItems,
  type Format,
  type Item,
} from '../spoken.js'
import { reader } from './wire.js'

export const gemini: SpokenProtocol<{ format: Format }> = {
  ...reader,
  path: (model) => `models/${encodeURIComponent(model.replace(/^models\//, ''))}:generateContent`,
  headers: (key): Record<string, string> => (key === undefined ? {} : { 'x-goog-api-key': key }),
  firstDialect: () => ({ format: 'json_schema' }),
  nextDialect: plainerFormat,
  encode,
  decode,
  usage: (body) => readWhole(reader.fold, body),
}

/** Google's stand-in for the signature of a call that Gemini did not make. */
const UNSIGNED = 'skip_thought_signature_validator'

function encode(request: ChatRequest, { format }: { format: Format }): { json: string; sent: Item } {
  const { model, messages, temperature, maxTokens, seed, tools = [], responseSchema } = request
  const extra = extraFields(request, (effort) => ({
    generationConfig: { thinkingConfig: effort === 'none' ? { thinkingBudget: 0 } : { thinkingLevel: effort } },
  }))
  const generationConfig = merged({
    temperature,
    maxOutputTokens: maxTokens,
    // It takes a signed 32-bit number.
    seed: seed === undefined ? undefined : seed % 2 ** 31,
    responseMimeType: responseSchema && format !== 'text' ? 'application/json' : undefined,
  })
  const system = systemText(messages)
  const functionDeclarations = tools.map(({ parameters, ...tool }) => ({ ...tool, parametersJsonSchema: parameters }))
  const rest = {
    generationConfig: { responseJsonSchema: format === 'json_schema' ? responseSchema?.schema : undefined },
    systemInstruction: system && { parts: [{ text: system }] },
    contents: contentsOf(messages),
    tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
  }
  return {
    json: JSON.stringify(merged({ generationConfig }, rest, extra)),
    sent: merged({ model, generationConfig }, extra),
  }
}

function contentsOf(messages: readonly ChatMessage[]): Item[] {
  // A result names its tool, and has an id only where Gemini gave the call one.
  const asked = new Map<string, Item>()
  const partsOf = (message: ChatMessage): Item[] => {
    if (message.role === 'tool')
      return [{ functionResponse: { ...asked.get(message.tool_call_id), response: { output: message.content } } }]
    if (message.role !== 'assistant') return [{ text: message.content || NOTHING_SAID }]
    const parts = itemsOf(message, reader.name) ?? modelParts(message)
    const calls = parts.map((part) => part['functionCall']).filter(isRecord)
    for (const [index, { id, function: called }] of (message.tool_calls ?? []).entries())
      asked.set(id, { name: called.name, id: calls[index]?.['id'] })
    return parts
  }
  return inTurns(messages, partsOf).map(({ byModel, parts }) => ({ role: byModel ? 'model' : 'user', parts }))
}

function modelParts({ content, tool_calls: calls = [] }: AssistantMessage): Item[] {
  return [
    ...(content || calls.length === 0 ? [{ text: content || NOTHING_SAID }] : []),
    ...calls.map(({ function: { name, arguments: json } }) => ({
      functionCall: { name, args: tryParseJson(json) },
      thoughtSignature: UNSIGNED,
    })),
  ]
}

const partSchema = z.looseObject({
  text: label,
  functionCall: maybe(z.looseObject({ id: label, name: label, args: z.unknown().optional() })),
})

const responseSchema = z.object({
  candidates: listOf(z.object({ content: maybe(z.object({ parts: listOf(partSchema) })), finishReason: label })),
})

function decode(body: unknown, turn: number): Completion | undefined {
  const [candidate] = responseSchema.safeParse(body).data?.candidates ?? []
  const { model, finish } = readWhole(reader.fold, body)
  if (!candidate && finish !== 'filtered') return undefined
  const parts = candidate?.content?.parts ?? []
  const malformed = candidate?.finishReason === 'MALFORMED_FUNCTION_CALL' ? 'malformed_call' : undefined
  const completion = completionOf(
    {
      model,
      text: parts.map((part) => (!part['thought'] && part.text) || '').join(''),
      calls: parts.flatMap(({ functionCall: call }) => (call ? [{ ...call, arguments: call.args }] : [])),
      cutBy: finish === 'filtered' ? 'content_filter' : finish === 'length' ? finish : malformed,
    },
    turn,
  )
  return completion && withItems(completion, reader.name, parts)
}
