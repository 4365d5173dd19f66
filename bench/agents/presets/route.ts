import { defaultModelName, setting } from '../../model/index.js'

/** Where a `PROVIDER/MODEL` name leads, for the programs that serve many providers. */
export interface Route {
  provider: string
  name: string
  /** The variables of this provider alone. */
  credentials: Record<string, string | undefined>
  /** Set when the model lives at the user's OpenAI-compatible endpoint. */
  baseUrl: string | undefined
}

const GOOGLE = ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY']

const VARIABLES = new Map([
  ['openai', ['OPENAI_API_KEY']],
  ['anthropic', ['ANTHROPIC_API_KEY', 'ANTHROPIC_BASE_URL']],
  ['google', GOOGLE],
  ['gemini', GOOGLE],
  ['openrouter', ['OPENROUTER_API_KEY']],
  ['deepseek', ['DEEPSEEK_API_KEY']],
  ['groq', ['GROQ_API_KEY']],
  ['mistral', ['MISTRAL_API_KEY']],
  ['xai', ['XAI_API_KEY']],
])

export function pick(env: NodeJS.ProcessEnv, names: readonly string[]): Record<string, string | undefined> {
  return Object.fromEntries(names.map((name) => [name, setting(env[name])]))
}

/** With a base URL, a name such as `Qwen/Qwen3-8B` is a model there, and so is whatever OPENAI_MODEL says. */
export function routeOf(model: string | undefined, env: NodeJS.ProcessEnv): Route {
  const baseUrl = setting(env['OPENAI_BASE_URL'])
  const whole = model ?? `openai/${defaultModelName(env)}`
  const [, prefix = '', rest = ''] = /^([^/]+)\/(.+)$/.exec(whole) ?? []
  const namesProvider = VARIABLES.has(prefix) || (prefix !== '' && baseUrl === undefined)
  const provider = namesProvider ? prefix : 'openai'
  return {
    provider,
    name: namesProvider ? rest : whole,
    credentials: pick(env, VARIABLES.get(provider) ?? []),
    baseUrl: provider === 'openai' ? baseUrl : undefined,
  }
}
