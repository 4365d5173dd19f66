import { InputError } from '../files/index.js'
import { anthropicMessages } from './protocols/anthropic-messages/protocol.js'
import { chatCompletions } from './protocols/chat-completions/protocol.js'
import { gemini } from './protocols/gemini/protocol.js'
import type { SpokenProtocol } from './protocols/protocol.js'
import { responses } from './protocols/responses/protocol.js'

/** A provider that our own client calls. */
interface Maker {
  protocol: SpokenProtocol
  /** The variables that may hold its key. A subscription's token is not among them: that is for its own program. */
  keys: readonly [string, ...string[]]
  baseUrl: string
  home: string
  /** Follows a base URL that has none. */
  version?: string
}

const OPENAI: Maker = {
  protocol: responses,
  keys: ['OPENAI_API_KEY'],
  baseUrl: 'OPENAI_BASE_URL',
  home: 'https://api.openai.com/v1',
}

const ANTHROPIC: Maker = {
  protocol: anthropicMessages,
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  baseUrl: 'ANTHROPIC_BASE_URL',
  home: 'https://api.anthropic.com',
  version: 'v1',
}

const GOOGLE: Maker = {
  protocol: gemini,
  keys: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
  baseUrl: 'GOOGLE_GEMINI_BASE_URL',
  home: 'https://generativelanguage.googleapis.com',
  version: 'v1beta',
}

const BY_PREFIX = new Map(Object.entries({ openai: OPENAI, anthropic: ANTHROPIC, gemini: GOOGLE, google: GOOGLE }))

const BY_FAMILY = new Map(Object.entries({ claude: ANTHROPIC, gemini: GOOGLE }))

const DIRECT = 'direct:'

/**
 * Whom a model's name leads to. With a base URL, `anthropic/claude-x` is a model of that server, as at OpenRouter;
 * `direct:anthropic/claude-x` is Anthropic's even then.
 */
export function destinationOf(
  name: string,
  hasBaseUrl: boolean,
): { provider: Maker; protocol: SpokenProtocol; model: string } {
  const isDirect = name.startsWith(DIRECT)
  const plain = { provider: OPENAI, protocol: chatCompletions, model: name }
  if (hasBaseUrl && !isDirect) return plain
  const [, prefix = '', rest = name] = /^(?:direct:)?([^/]+)\/(.+)$/.exec(name) ?? []
  const provider = BY_PREFIX.get(prefix) ?? (prefix ? undefined : BY_FAMILY.get(name.slice(0, name.indexOf('-'))))
  if (provider) return { provider, protocol: provider.protocol, model: rest }
  if (!isDirect) return plain
  throw new InputError(`The model ${name} names no provider. Write ${DIRECT}openai/, anthropic/ or gemini/ before it.`)
}
