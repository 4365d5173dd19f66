import { defaultModelName, providers, setting, upstreamOf, type Upstream } from '../../model/index.js'

/** Where a `PROVIDER/MODEL` name leads, for the programs that serve many providers. */
export interface Route {
  provider: string
  name: string
  /** The variables of this provider alone. */
  credentials: Record<string, string | undefined>
  /** Set when the model lives at the user's OpenAI-compatible endpoint. */
  baseUrl: string | undefined
}

/** opencode says google, where aider says gemini. */
function gatewayName(provider: string): string {
  return provider === 'google' ? 'gemini' : provider
}

/** Azure takes more settings than a key and an address. */
function isKnown(provider: string): boolean {
  return provider !== 'azure' && providers.has(gatewayName(provider))
}

export function upstreamFor({ provider }: Route, env: NodeJS.ProcessEnv): Upstream | undefined {
  if (!isKnown(provider)) return undefined
  const key = keyOf(provider, env)
  const upstream = upstreamOf(gatewayName(provider), env)
  return upstream && { ...upstream, keys: key === undefined ? [] : [key] }
}

/** Programs differ on whether a base URL holds the API's version. */
export function withVersion(baseUrl: string, provider: string): string {
  const version = providers.get(gatewayName(provider))?.version
  return version && withoutVersion(baseUrl) === baseUrl ? `${baseUrl}/${version}` : baseUrl
}

export function withoutVersion(baseUrl: string): string {
  return baseUrl.replace(/\/v1(?:beta)?$/, '')
}

function keyOf(provider: string, env: NodeJS.ProcessEnv): string | undefined {
  return keyNames(provider).flatMap((name) => setting(env[name]) ?? [])[0]
}

/** The two programs read Google's key under different names, so they get it under both. */
function keyNames(provider: string): string[] {
  const name = gatewayName(provider)
  return isKnown(provider) ? (providers.get(name)?.keys.slice(0, name === 'gemini' ? 2 : 1) ?? []) : []
}

export function credentialsOf(provider: string, key: string | undefined): Route['credentials'] {
  return Object.fromEntries(keyNames(provider).map((name) => [name, key]))
}

export function pick(env: NodeJS.ProcessEnv, names: readonly string[]): Record<string, string | undefined> {
  return Object.fromEntries(names.map((name) => [name, setting(env[name])]))
}

/** With a base URL, a name such as `Qwen/Qwen3-8B` is a model there, and so is whatever OPENAI_MODEL says. */
export function routeOf(model: string | undefined, env: NodeJS.ProcessEnv): Route {
  const baseUrl = setting(env['OPENAI_BASE_URL'])
  const whole = model ?? `openai/${defaultModelName(env)}`
  const [, prefix = '', rest = ''] = /^([^/]+)\/(.+)$/.exec(whole) ?? []
  const namesProvider = isKnown(prefix) || (prefix !== '' && baseUrl === undefined)
  const provider = namesProvider ? prefix : 'openai'
  return {
    provider,
    name: namesProvider ? rest : whole,
    credentials: {
      ...credentialsOf(provider, keyOf(provider, env)),
      ...(provider === 'anthropic' && pick(env, ['ANTHROPIC_BASE_URL'])),
    },
    baseUrl: provider === 'openai' ? baseUrl : undefined,
  }
}
