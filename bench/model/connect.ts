import { requireBackend } from './backend.js'
import { defaultModelName, defaultRequestTimeout } from './environment.js'
import type { ChatModel, MockScript } from './chat.js'
import { mockModel } from './mock.js'
import { ModelClient } from './client/client.js'
import type { Prices } from './prices.js'

export interface ModelOptions {
  /** Only this chooses the mock. MOCK_BACKEND is read by `mockForced`. */
  mock: boolean
  script?: MockScript
  model?: string
  temperature?: number
  maxTokens?: number
  extraBody?: Record<string, unknown>
  /** Seconds that one attempt may take. */
  requestTimeout?: number
  prices?: Prices
  /** The most requests in flight; default no limit. After a 429 there are fewer, for a while. */
  concurrency?: number
  baseUrl?: string
  /** Posts to `baseUrl` as it is, without adding `/chat/completions`. */
  exactUrl?: boolean
  apiKey?: string
  env?: NodeJS.ProcessEnv
  /** Default: a line on standard error. */
  warn?: (message: string) => void
}

/** The mock, or the configured endpoint. With no endpoint it throws: it never falls back to the mock. */
export function connectModel(options: ModelOptions): ChatModel {
  const { env = process.env, temperature, maxTokens, extraBody } = options
  if (options.mock) return mockModel(options.script)
  return new ModelClient({
    backendOf: (model) => requireBackend(env, { ...options, model }),
    defaults: { model: options.model ?? defaultModelName(env), temperature, maxTokens, extraBody },
    timeoutMs: 1000 * (options.requestTimeout ?? defaultRequestTimeout(env)),
    concurrency: options.concurrency ?? Infinity,
    prices: options.prices,
    env,
    warn: options.warn ?? ((message) => void process.stderr.write(`warning: ${message}\n`)),
  })
}
