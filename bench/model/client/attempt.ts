import type { Backend } from '../backend.js'
import { networkFailure } from './network-failure.js'
import { Redaction } from './redaction.js'
import { readResponse, type HttpOutcome } from './response.js'
import { transport } from './transport.js'

export type SendOnce = (json: string, turn: number, signal: AbortSignal | undefined) => Promise<HttpOutcome>

/** Returns a function that sends a body once. It throws only when the signal aborts, and its outcome holds no key. */
export function attempter(backend: Backend, timeoutMs: number, env: NodeJS.ProcessEnv): SendOnce {
  const post = transport(backend, timeoutMs, env)
  const redaction = new Redaction(backend.secrets)
  return async (json, turn, signal) => {
    try {
      const response = await post(json, signal)
      const { text, value } = redaction.body(response.text)
      const outcome = readResponse(backend, { ...response, text }, value, turn, json)
      return 'failure' in outcome ? { failure: redaction.failure(outcome.failure) } : outcome
    } catch (error) {
      signal?.throwIfAborted()
      return { failure: redaction.failure(networkFailure(error, timeoutMs, backend.variables)) }
    }
  }
}
