import { InputError } from '../files/index.js'
import { anthropicMessages } from './protocols/anthropic-messages/protocol.js'
import { chatCompletions } from './protocols/chat-completions/protocol.js'
import { gemini } from './protocols/gemini/protocol.js'
import type { SpokenProtocol } from './protocols/protocol.js'
import { responses } from './protocols/responses/protocol.js'
import { ANTHROPIC, GOOGLE, OPENAI, type HostedProvider } from './providers.js'

interface Maker {
  provider: HostedProvider
  protocol: SpokenProtocol
}

const openai: Maker = { provider: OPENAI, protocol: responses }
const anthropic: Maker = { provider: ANTHROPIC, protocol: anthropicMessages }
const google: Maker = { provider: GOOGLE, protocol: gemini }
const BY_PREFIX = new Map(Object.entries({ openai, anthropic, gemini: google, google }))
const BY_FAMILY = new Map(Object.entries({ claude: anthropic, gemini: google }))
const DIRECT = 'direct:'

/**
 * Whom a model's name leads to. With a base URL, `anthropic/claude-x` is a model of that server, as at OpenRouter;
 * `direct:anthropic/claude-x` is Anthropic's even then.
 */
export function destinationOf(name: string, hasBaseUrl: boolean): Maker & { model: string } {
  const isDirect = name.startsWith(DIRECT)
  const plain = { provider: OPENAI, protocol: chatCompletions, model: name }
  if (hasBaseUrl && !isDirect) return plain
  const [, prefix = '', rest = name] = /^(?:direct:)?([^/]+)\/(.+)$/.exec(name) ?? []
  const maker = BY_PREFIX.get(prefix) ?? (prefix ? undefined : BY_FAMILY.get(name.slice(0, name.indexOf('-'))))
  if (maker) return { ...maker, model: rest }
  if (!isDirect) return plain
  throw new InputError(`The model ${name} names no provider. Write ${DIRECT}openai/, anthropic/ or gemini/ before it.`)
}
