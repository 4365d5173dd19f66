import { causeOf, type Cause } from '../../failure.js'
import { isRecord } from '../../json-text.js'
import { readCompletion, type Completion } from './completion.js'
import type { HttpResponse } from '../../client/transport.js'

export interface Failure {
  cause: Cause | 'stalled' | 'unreachable'
  /** Follows the endpoint's name in a sentence. */
  message: string
  status?: number
  retryAfterMs?: number
  /** The provider may have done the work, and may bill it. */
  billable?: boolean
}

export type HttpOutcome = { completion: Completion } | { failure: Failure }

const LONGEST_QUOTE = 500

/** Errors that no retry mends, whatever their status, each with its cure. */
const CURES: [RegExp, string][] = [
  [/--jinja/, 'Start llama.cpp with --jinja to use tools.'],
  [/enable-auto-tool-choice/, 'Start vLLM with --enable-auto-tool-choice and a --tool-call-parser to use tools.'],
  [/does not support tools/, 'Choose a model that can call tools.'],
]

/** Cures for a rejected request. */
const HINTS: [RegExp, string][] = [
  [/reasoning_effort/, 'Set it in extraBody, such as {"reasoning_effort": "none"}.'],
  [/temperature/, 'Leave the temperature unset for this model.'],
]

/** Decides what a response amounts to. `body` is its parsed JSON, if it has any. */
export function readResponse(response: HttpResponse, body: unknown, turn: number): HttpOutcome {
  const { status, text } = response
  if (status >= 300 && status < 400) return { failure: redirected(response) }
  const error = errorIn(body)
  if (status >= 400 || error !== undefined) return { failure: refused(response, error ?? body) }
  const completion = readCompletion(body, turn)
  if (completion) return { completion }
  const what = body === undefined ? 'broken JSON' : 'no completion'
  return { failure: { cause: 'passing', message: `sent ${what}: ${quote(text)}`, billable: true } }
}

function redirected({ status, headers }: HttpResponse): Failure {
  const target = quote(String(headers['location'] ?? 'another address'))
  const cure = 'Redirects are not followed, since the key would go along. Set OPENAI_BASE_URL to the final address.'
  return { cause: 'rejected', message: `redirects (${status}) to ${target}. ${cure}` }
}

/** An error may stand alone, in an array (Gemini), or in a choice of a 200 (OpenRouter). */
function errorIn(body: unknown): unknown {
  const first: unknown = Array.isArray(body) ? body[0] : body
  if (!isRecord(first)) return undefined
  const choice: unknown = Array.isArray(first['choices']) ? first['choices'][0] : undefined
  if (first['error'] || !isRecord(choice)) return first['error'] || undefined
  return choice['error'] || (choice['finish_reason'] === 'error' ? 'the completion ended in an error' : undefined)
}

function refused(response: HttpResponse, error: unknown): Failure {
  const fields = isRecord(error) ? error : { message: error }
  const status = response.status >= 400 ? response.status : statusIn(fields)
  const said = typeof fields['message'] === 'string' ? fields['message'] : response.text
  const words = JSON.stringify([fields['type'], fields['code'], fields['param'], said, fields['metadata']])
  const cure = CURES.find(([pattern]) => pattern.test(words))?.[1]
  const cause = cure === undefined ? causeOf(status, words) : 'rejected'
  const param = typeof fields['param'] === 'string' && !said.includes(fields['param']) ? ` (${fields['param']})` : ''
  const advice = cure ?? adviceFor(cause, status, words)
  return {
    cause,
    status,
    message: `answered ${status ?? 'with an error'}: ${quote(said + param)}${advice ? ` ${advice}` : ''}`,
    retryAfterMs: retryAfterMs(response.headers),
  }
}

function statusIn(fields: Record<string, unknown>): number | undefined {
  const code = Number(fields['code'] ?? fields['status'])
  return code >= 400 && code < 600 ? code : undefined
}

function adviceFor(cause: Cause, status: number | undefined, words: string): string | undefined {
  if (cause === 'auth') return 'Check OPENAI_API_KEY, or the key that you set for this endpoint.'
  if (cause === 'quota') return 'The quota or credit is spent.'
  if (status === 404) return 'Check the name of the model, and OPENAI_BASE_URL, which usually ends in /v1.'
  return cause === 'rejected' ? HINTS.find(([pattern]) => pattern.test(words))?.[1] : undefined
}

function retryAfterMs(headers: HttpResponse['headers']): number | undefined {
  const milliseconds = Number.parseFloat(String(headers['retry-after-ms']))
  if (milliseconds >= 0) return milliseconds
  const given = String(headers['retry-after'])
  const wait = /^[\d.]+$/.test(given) ? Number(given) * 1000 : Date.parse(given) - Date.now()
  return Number.isNaN(wait) ? undefined : Math.max(0, wait)
}

function quote(text: string): string {
  const line = text
    .trim()
    .slice(0, 4 * LONGEST_QUOTE)
    .replace(/[\s\u0000-\u001f]+/g, ' ')
  return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}…` : line || '(nothing)'
}
