import { isRecord } from '../json-text.js'
import type { ReportedError } from './protocol.js'

/** The four formats word an error alike. */
export function readError(body: unknown, failed: boolean): ReportedError | undefined {
  const error = errorIn(body)
  if (error === undefined && !failed) return undefined
  const found = error ?? body
  const { message, type, code, status, param, metadata, details }: Record<string, unknown> = isRecord(found)
    ? found
    : { message: found }
  const named = Number(code ?? status)
  return {
    message: typeof message === 'string' ? message : undefined,
    status: named >= 400 && named < 600 ? named : undefined,
    field: typeof param === 'string' ? param : undefined,
    details: [type, code, param, metadata, details],
  }
}

/** An error may stand alone, in an array (Gemini), or in a choice of a 200 (OpenRouter). */
function errorIn(body: unknown): unknown {
  const first: unknown = Array.isArray(body) ? body[0] : body
  if (!isRecord(first)) return undefined
  const choice: unknown = Array.isArray(first['choices']) ? first['choices'][0] : undefined
  if (first['error'] || !isRecord(choice)) return first['error'] || undefined
  return choice['error'] || (choice['finish_reason'] === 'error' ? 'the completion ended in an error' : undefined)
}
