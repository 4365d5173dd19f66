import type { ChatRequest } from '../../chat.js'
import { isStrict } from '../../strict-schema.js'
import { plainerFormat, type Format } from '../spoken.js'

/** The choices on which endpoints differ. */
export interface Dialect {
  tokenField: 'max_tokens' | 'max_completion_tokens'
  format: Format
  /** Gemini's compatible endpoint refuses one. */
  noSeed?: true
}

export function firstDialect({ hostname }: URL): Dialect {
  const isOpenAi = /(?:^|\.)(?:openai\.com|openai\.azure\.com)$/.test(hostname)
  return { tokenField: isOpenAi ? 'max_completion_tokens' : 'max_tokens', format: 'json_schema' }
}

/** A setting that nobody gave is not sent. */
export function requestBody(request: ChatRequest, dialect: Dialect): { json: string; sent: Record<string, unknown> } {
  const { model, messages, temperature, maxTokens, seed, tools } = request
  const { stream: _stream, ...extra } = request.extraBody ?? {}
  const format = responseFormat(request, dialect)
  const sent: Record<string, unknown> = {
    model,
    ...(temperature !== undefined && { temperature }),
    ...(maxTokens !== undefined && { [dialect.tokenField]: maxTokens }),
    ...(seed !== undefined && !dialect.noSeed && { seed }),
    ...(format && { response_format: { type: format.type } }),
    ...extra,
  }
  const json = JSON.stringify({
    ...sent,
    response_format: extra['response_format'] ?? format,
    messages: messages.map((message) => ('received' in message ? { ...message, received: undefined } : message)),
    ...(tools?.length && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
  })
  return { json, sent }
}

function responseFormat(
  { responseSchema }: ChatRequest,
  { format }: Dialect,
): { type: string; json_schema?: unknown } | undefined {
  if (responseSchema === undefined || format === 'text') return undefined
  if (format === 'json_object') return { type: format }
  return { type: format, json_schema: { ...responseSchema, strict: isStrict(responseSchema.schema) } }
}

export function nextDialect(
  request: ChatRequest,
  tried: Dialect,
  first: Dialect,
  message: string,
): Dialect | undefined {
  if (request.maxTokens !== undefined && tried.tokenField === first.tokenField && message.includes(tried.tokenField)) {
    return { ...tried, tokenField: tried.tokenField === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' }
  }
  if (request.seed !== undefined && !tried.noSeed && /\bseed\b/.test(message)) return { ...tried, noSeed: true }
  return plainerFormat(request, tried)
}
