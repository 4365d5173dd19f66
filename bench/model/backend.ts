import { unescape } from 'node:querystring'
import { InputError } from '../files/index.js'
import { spokenProtocols } from './protocols/list.js'
import type { SpokenProtocol } from './protocols/protocol.js'

const DEFAULT_BASE_URL = 'https://api.openai.com/v1'
const DEFAULT_MODEL = 'gpt-4o'
const DEFAULT_REQUEST_SECONDS = 600

/** Where chat requests go. */
export interface Backend {
  protocol: SpokenProtocol
  /** The full address to post to, without credentials. */
  url: URL
  authorization: string | undefined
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

/** The endpoint that the environment names. Throws an `InputError` when it names none, or none that could work. */
export function requireBackend(
  env: NodeJS.ProcessEnv = process.env,
  given: { baseUrl?: string; exactUrl?: boolean; apiKey?: string } = {},
): Backend {
  const baseUrl = setting(given.baseUrl) ?? setting(env['OPENAI_BASE_URL'])
  const key = setting(given.apiKey) ?? setting(env['OPENAI_API_KEY'])
  if (baseUrl === undefined && key === undefined) {
    throw new InputError(
      'No model is set up. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server that needs no key ' +
        '(such as http://localhost:11434/v1), in the environment or in .env. To run offline, use --mock.',
    )
  }
  if (key !== undefined && /[^ -~]/.test(key)) {
    throw new InputError('OPENAI_API_KEY holds a line break or a character outside ASCII. Copy the key again.')
  }
  const { protocol, url } = endpointAt(baseUrl ?? DEFAULT_BASE_URL, given.exactUrl)
  const login = takeLogin(url)
  const inQuery = [...url.searchParams].flatMap(([name, value]) => (/key|token|secret/i.test(name) ? [value] : []))
  return {
    protocol,
    url,
    authorization: key === undefined ? login && `Basic ${login.encoded}` : `Bearer ${key}`,
    secrets: [key, login?.password, login?.encoded, ...inQuery].flatMap((secret) => (secret ? [secret] : [])),
  }
}

function endpointAt(baseUrl: string, exact = false): Pick<Backend, 'protocol' | 'url'> {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    // The value is not quoted, since a key pasted into the wrong variable would then be printed.
    throw new InputError('OPENAI_BASE_URL must be an http:// or https:// address, such as http://localhost:11434/v1.')
  }
  const path = url.pathname.split('/').filter(Boolean).join('/')
  const named = spokenProtocols.find((protocol) => path.endsWith(protocol.path))
  const protocol = named ?? spokenProtocols[0]
  if (!exact) url.pathname = named ? path : `${path}/${protocol.path}`
  return { protocol, url }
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

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1?\]|localhost)$/.test(hostname) || hostname.endsWith('.localhost')
}
