import { anthropicMessages } from './anthropic-messages/protocol.js'
import { chatCompletions } from './chat-completions/protocol.js'
import { gemini } from './gemini/protocol.js'
import type { Protocol } from './protocol.js'
import { responses } from './responses/protocol.js'

export const protocols: readonly Protocol[] = [chatCompletions, responses, anthropicMessages, gemini]
