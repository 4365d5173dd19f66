import type { Dispatcher } from 'undici'
import { MEBIBYTE } from '../../files/index.js'
import { addressOf, proxyFor } from '../../workspace/index.js'
import type { Backend } from '../backend.js'

export interface HttpResponse {
  status: number
  headers: Record<string, string | string[] | undefined>
  text: string
}

/** The deadline passed before the whole response came. */
export class Stall extends Error {}

export type Post = (json: string, signal: AbortSignal | undefined) => Promise<HttpResponse>

const LARGEST_RESPONSE_BYTES = 32 * MEBIBYTE
export const LONGEST_TIMER_MS: number = 2 ** 31 - 1

/** Returns a function that makes one attempt, under one deadline. It follows no redirect. */
export function transport({ url, headers }: Backend, timeoutMs: number, env: NodeJS.ProcessEnv): Post {
  let opening: Promise<Dispatcher> | undefined
  const target = {
    origin: url.origin,
    path: url.pathname + url.search,
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'user-agent': 'intentbench',
      ...headers,
    },
  }
  return async (body, signal) => {
    const dispatcher = await (opening ??= openDispatcher(url, env))
    signal?.throwIfAborted()
    return exchange(dispatcher, { ...target, body }, Math.min(timeoutMs, LONGEST_TIMER_MS), signal)
  }
}

/** A `maxResponseSize` of -1 sets no limit. */
export async function openDispatcher(
  url: URL,
  env: NodeJS.ProcessEnv,
  maxResponseSize = LARGEST_RESPONSE_BYTES,
): Promise<Dispatcher> {
  // Loaded at the first call, since it is large and a mock run makes none.
  const { Agent, ProxyAgent } = await import('undici')
  // undici's own limits would end a slow model's answer after 300 s, whatever our deadline is.
  const options = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize }
  const address = addressOf(url.href)
  const uri = address && proxyFor(address, url.protocol === 'https:', env)
  return uri === undefined ? new Agent(options) : new ProxyAgent({ ...options, uri, proxyTunnel: false })
}

// `dispatch` costs far less per call than `request` or `fetch`, which build a stream for each body.
function exchange(
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): Promise<HttpResponse> {
  const chunks: Buffer[] = []
  let head: Omit<HttpResponse, 'text'> = { status: 0, headers: {} }
  let controller: Dispatcher.DispatchController | undefined
  let abandoned = false
  return new Promise((resolve, reject) => {
    const settle = (): void => {
      clearTimeout(deadline)
      signal?.removeEventListener('abort', onAbort)
    }
    const abandon = (reason: unknown): void => {
      abandoned = true
      settle()
      reject(reason)
      controller?.abort(new Error('abandoned'))
    }
    const onAbort = (): void => abandon(signal?.reason)
    const deadline = setTimeout(() => abandon(new Stall()), timeoutMs)
    signal?.addEventListener('abort', onAbort)
    dispatcher.dispatch(options, {
      onRequestStart: (started) => {
        controller = started
        if (abandoned) started.abort(new Error('abandoned'))
      },
      onResponseStart: (_controller, status, headers) => void (head = { status, headers }),
      onResponseData: (_controller, chunk) => void chunks.push(chunk),
      onResponseEnd: () => {
        settle()
        resolve({ ...head, text: Buffer.concat(chunks).toString().trim() })
      },
      onResponseError: (_controller, error) => {
        settle()
        reject(error)
      },
    })
  })
}
