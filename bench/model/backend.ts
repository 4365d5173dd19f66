import { unescape } from 'node:querystring'
import { InputError } from '../files/index.js'
import { destinationOf } from './destination.js'
import { chatCompletions } from './protocols/chat-completions/protocol.js'
import type { SpokenProtocol } from './protocols/protocol.js'
import { responses } from './protocols/responses/protocol.js'
import { bearer } from './protocols/spoken.js'

const DEFAULT_MODEL = 'gpt-4o'
const DEFAULT_REQUEST_SECONDS = 600

/** Where chat requests go. */
export interface Backend {
  protocol: SpokenProtocol
  /** The full address to post to, without credentials. */
  url: URL
  /** The model's name there. */
  model: string
  headers: Record<string, string>
  /** The variables that a cure names. */
  variables: { key: string; baseUrl: string }
  /** The same server's Responses endpoint, for a model that refuses Chat Completions. */
  onResponses?: Backend
  /** What must never be shown. */
  secrets: string[]
}

/** A variable that is blank counts as not set. */
export function setting(value: string | undefined): string | undefined {
  return value?.trim() || undefined
}

export function defaultModelName(env: NodeJS.ProcessEnv = process.env): string {
  return setting(env['OPENAI_MODEL']) ?? DEFAULT_MODEL
}

export function mockForced(env: NodeJS.ProcessEnv = process.env): boolean {
  return /^(?:1|true|yes|on)$/i.test(setting(env['MOCK_BACKEND']) ?? '')
}

/** Seconds that one attempt at a request may take. */
export function defaultRequestTimeout(env: NodeJS.ProcessEnv = process.env): number {
  const text = setting(env['INTENTBENCH_REQUEST_TIMEOUT'])
  if (text === undefined) return DEFAULT_REQUEST_SECONDS
  if (Number(text) > 0) return Number(text)
  throw new InputError(`INTENTBENCH_REQUEST_TIMEOUT is "${text}". Give a number of seconds above 0, such as 120.`)
}

interface Given {
  model?: string
  baseUrl?: string
  exactUrl?: boolean
  apiKey?: string
}

/** Where a model's requests go. Throws an `InputError` when the environment names no endpoint, or none that could work. */
export function requireBackend(env: NodeJS.ProcessEnv = process.env, given: Given = {}): Backend {
  const asked = given.model ?? defaultModelName(env)
  const hasBaseUrl = (setting(given.baseUrl) ?? setting(env['OPENAI_BASE_URL'])) !== undefined
  const { provider, protocol, model } = destinationOf(asked, hasBaseUrl)
  const firstSet = (names: readonly [string, ...string[]]): string =>
    names.find((name) => setting(env[name]) !== undefined) ?? names[0]
  const variables = { key: firstSet(provider.keys), baseUrl: provider.baseUrl }
  const baseUrl = setting(given.baseUrl) ?? setting(env[variables.baseUrl])
  const key = setting(given.apiKey) ?? setting(env[variables.key])
  if (baseUrl === undefined && key === undefined) {
    const example = variables.baseUrl === 'OPENAI_BASE_URL' ? ' (such as http://localhost:11434/v1)' : ''
    throw new InputError(
      `No model is set up for ${asked}. Set ${variables.key}, or ${variables.baseUrl} for a server that needs no key` +
        `${example}, in the environment or in .env. To run offline, use --mock.`,
    )
  }
  if (key !== undefined && /[^ -~]/.test(key)) {
    throw new InputError(`${variables.key} holds a line break or a character outside ASCII. Copy the key again.`)
  }
  const base = httpUrl(baseUrl ?? provider.home, variables.baseUrl)
  const login = takeLogin(base)
  const inQuery = [...base.searchParams].flatMap(([name, value]) => (/key|token|secret/i.test(name) ? [value] : []))
  const speaking = (spoken: SpokenProtocol): Backend => ({
    protocol: spoken,
    model,
    url: given.exactUrl ? base : endpointAt(base, spoken.path(model), provider.version),
    headers: {
      ...(login && { authorization: `Basic ${login.encoded}` }),
      ...(variables.key.endsWith('_TOKEN') ? { ...spoken.headers(undefined), ...bearer(key) } : spoken.headers(key)),
    },
    variables,
    secrets: [key, login?.password, login?.encoded, ...inQuery].flatMap((secret) => (secret ? [secret] : [])),
  })
  if (given.exactUrl || protocol !== chatCompletions) return speaking(protocol)
  if (/\/responses\/*$/.test(base.pathname)) return speaking(responses)
  return { ...speaking(protocol), onResponses: speaking(responses) }
}

function httpUrl(text: string, variable: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url
  // The value is not quoted, since a key pasted into the wrong variable would then be printed.
  throw new InputError(`${variable} must be an http:// or https:// address, such as http://localhost:11434/v1.`)
}

/** A base URL may already end in the API's version, or in the whole path. */
function endpointAt(base: URL, path: string, version: string | undefined): URL {
  const url = new URL(base)
  const root = url.pathname.replace(/\/+/g, '/').replace(/(?:\/(?:chat\/completions|responses|messages))?\/?$/, '')
  url.pathname = [root, ...(version === undefined || /\/v\d\w*$/.test(root) ? [] : [version]), path].join('/')
  return url
}

/** Moves `user:password@` out of the address. */
export function takeLogin(url: URL): { password: string; encoded: string } | undefined {
  if (url.username === '' && url.password === '') return undefined
  const password = unescape(url.password)
  const encoded = Buffer.from(`${unescape(url.username)}:${password}`).toString('base64')
  url.username = ''
  url.password = ''
  return { password, encoded }
}
