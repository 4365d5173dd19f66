import { anthropicMessages } from './anthropic-messages.js'
import { chatCompletions } from './chat-completions/protocol.js'
import { gemini } from './gemini.js'
import type { Protocol, SpokenProtocol } from './protocol.js'
import { responses } from './responses.js'

export const protocols: readonly Protocol[] = [chatCompletions, responses, anthropicMessages, gemini]

/** Those that our own client speaks. A base URL that ends in one's path speaks that one. Any other speaks the first. */
export const spokenProtocols: readonly [SpokenProtocol, ...SpokenProtocol[]] = [chatCompletions]
