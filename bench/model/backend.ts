import { InputError } from '../files/index.js'
import { readBaseUrl, type BaseUrl } from './base-url.js'
import { destinationOf } from './destination.js'
import { defaultModelName, setting } from './environment.js'
import { chatCompletions } from './protocols/chat-completions/protocol.js'
import type { SpokenProtocol } from './protocols/protocol.js'
import { responses } from './protocols/responses/protocol.js'
import { bearer } from './protocols/spoken.js'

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
  const keyName = provider.keys.find(
    (name) => !provider.programKeys?.includes(name) && setting(env[name]) !== undefined,
  )
  const variables = { key: keyName ?? provider.keys[0], baseUrl: provider.baseUrls[0] }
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
  const base = readBaseUrl(baseUrl ?? provider.home, variables.baseUrl)
  const speaking = (spoken: SpokenProtocol): Backend => ({
    protocol: spoken,
    model,
    url: given.exactUrl ? base.url : endpointAt(base, spoken.path(model), provider.version),
    headers: {
      ...(base.login && { authorization: base.login }),
      ...(variables.key.endsWith('_TOKEN') ? { ...spoken.headers(undefined), ...bearer(key) } : spoken.headers(key)),
    },
    variables,
    secrets: key === undefined ? base.secrets : [key, ...base.secrets],
  })
  if (given.exactUrl || protocol !== chatCompletions) return speaking(protocol)
  if (/\/responses\/*$/.test(base.url.pathname)) return speaking(responses)
  return { ...speaking(protocol), onResponses: speaking(responses) }
}

/** A base URL may already end in the API's version. */
function endpointAt(base: BaseUrl, path: string, version: string | undefined): URL {
  const url = new URL(base.url)
  url.pathname = [base.root, ...(version === undefined || /\/v\d\w*$/.test(base.root) ? [] : [version]), path].join('/')
  return url
}
