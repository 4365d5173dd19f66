import { setting } from './environment.js'

/** A provider's endpoint, as one agent may use it. */
export interface Upstream {
  provider: string
  baseUrl: string
  /** The keys that the gateway holds for the agent. With none, the agent's own login passes through. */
  keys: string[]
}

export interface Provider {
  /** The variables that hold its key. */
  keys: readonly [string, ...string[]]
  /** Those of them that are for its own agent program, and that our client never uses. */
  programKeys?: readonly string[]
  /** The variables through which programs take its address. Our client reads the first. */
  baseUrls: readonly [string, ...string[]]
  home?: string
  /** Follows a base URL that has none. */
  version?: string
}

export type HostedProvider = Provider & { home: string }

function compatible(prefix: string, home: string): HostedProvider {
  return { keys: [`${prefix}_API_KEY`], baseUrls: [`${prefix}_BASE_URL`, `${prefix}_API_BASE`], home }
}

export const OPENAI: HostedProvider = {
  ...compatible('OPENAI', 'https://api.openai.com/v1'),
  keys: ['OPENAI_API_KEY', 'CODEX_API_KEY'],
  programKeys: ['CODEX_API_KEY'],
}

export const ANTHROPIC: HostedProvider = {
  ...compatible('ANTHROPIC', 'https://api.anthropic.com'),
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'],
  programKeys: ['CLAUDE_CODE_OAUTH_TOKEN'],
  version: 'v1',
}

export const GOOGLE: HostedProvider = {
  keys: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
  baseUrls: ['GOOGLE_GEMINI_BASE_URL'],
  home: 'https://generativelanguage.googleapis.com',
  version: 'v1beta',
}

export const providers: ReadonlyMap<string, Provider> = new Map(
  Object.entries<Provider>({
    openai: OPENAI,
    anthropic: ANTHROPIC,
    gemini: GOOGLE,
    azure: { keys: ['AZURE_OPENAI_API_KEY', 'AZURE_API_KEY'], baseUrls: ['AZURE_OPENAI_ENDPOINT', 'AZURE_API_BASE'] },
    openrouter: compatible('OPENROUTER', 'https://openrouter.ai/api/v1'),
    deepseek: compatible('DEEPSEEK', 'https://api.deepseek.com'),
    groq: compatible('GROQ', 'https://api.groq.com/openai/v1'),
    mistral: compatible('MISTRAL', 'https://api.mistral.ai/v1'),
    xai: compatible('XAI', 'https://api.x.ai/v1'),
  }),
)

/** The provider with the keys that `handed` holds, at the address that `handed` or else `env` gives. */
export function upstreamOf(name: string, handed: NodeJS.ProcessEnv, env = handed): Upstream | undefined {
  const provider = providers.get(name)
  if (!provider) return undefined
  const [baseUrl = provider.home] = [...valuesOf(provider.baseUrls, handed), ...valuesOf(provider.baseUrls, env)]
  return baseUrl === undefined ? undefined : { provider: name, baseUrl, keys: valuesOf(provider.keys, handed) }
}

/** Every provider whose key or address is among the variables that an agent is handed. */
export function upstreamsIn(handed: NodeJS.ProcessEnv, env: NodeJS.ProcessEnv): Upstream[] {
  return [...providers].flatMap(([name, { keys, baseUrls }]) =>
    valuesOf([...keys, ...baseUrls], handed).length > 0 ? (upstreamOf(name, handed, env) ?? []) : [],
  )
}

function valuesOf(names: readonly string[], env: NodeJS.ProcessEnv): string[] {
  return names.flatMap((name) => setting(env[name]) ?? [])
}
