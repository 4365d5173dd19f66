import { Fault, InputError } from '../../files/index.js'
import { ContextOverflow, estimateTokens, mockForced, type MeteredModel, type ModelOptions } from '../../model/index.js'
import { SYSTEM_PROMPT } from './prompt-texts.js'
import type { Prompt } from './prompts.js'
import type { TriedSuggestion } from './try.js'

const TOKENS_PER_REPLY = 1000

export interface Suggestion extends Omit<Prompt, 'text'> {
  /** The model's reply; null when the call failed. */
  suggestion: string | null
  error?: string
  /** With `--try`. */
  attempt?: Omit<TriedSuggestion, 'diff'> & { patch: string | null }
}

export interface AdvisorOptions {
  mock: boolean
  model: string | undefined
  maxTokens: number | undefined
}

/** SHIELDCRAFT_LLM_ENDPOINT, when set, takes the place of the usual endpoint, and gets only its own key. */
export function advisorEndpoint(options: AdvisorOptions): ModelOptions {
  const { env } = process
  const script = (): string => 'MOCK: no model was asked, so there is no suggestion.'
  const common = { ...options, mock: options.mock || mockForced(env), script }
  const endpoint = env['SHIELDCRAFT_LLM_ENDPOINT']?.trim()
  if (!endpoint || common.mock) return common
  if (!/^https?:/.test(endpoint) || !URL.canParse(endpoint)) {
    throw new InputError('SHIELDCRAFT_LLM_ENDPOINT must be an http:// or https:// address to post to.')
  }
  return {
    ...common,
    baseUrl: endpoint,
    // An address that ends in a version is a base URL.
    exactUrl: !/\/v\d+\/?$/.test(new URL(endpoint).pathname),
    apiKey: env['SHIELDCRAFT_LLM_API_KEY'],
    env: { ...env, OPENAI_API_KEY: undefined },
  }
}

/** Asks about each prompt. A failed call is recorded, and costs no other prompt its answer. */
export async function suggest(advisor: MeteredModel, prompts: readonly Prompt[]): Promise<Suggestion[]> {
  const suggestions: Suggestion[] = []
  const asked = prompts.map(({ text }) => SYSTEM_PROMPT + text).join('')
  await advisor.approve({ prompt: estimateTokens(asked), completion: prompts.length * TOKENS_PER_REPLY })
  for (const { text, ...about } of prompts) {
    try {
      const messages = [{ role: 'system', content: SYSTEM_PROMPT } as const, { role: 'user', content: text } as const]
      suggestions.push({ ...about, suggestion: (await advisor.chat({ messages })).text })
    } catch (error) {
      if (!(error instanceof Fault || error instanceof ContextOverflow)) throw error
      suggestions.push({ ...about, suggestion: null, error: error.message })
    }
  }
  return suggestions
}
