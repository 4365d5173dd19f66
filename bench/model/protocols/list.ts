import { chatCompletions } from './chat-completions/protocol.js'
import type { Protocol } from './protocol.js'

/** A base URL that ends in a protocol's path speaks that one. Any other speaks the first. */
export const protocols: readonly [Protocol, ...Protocol[]] = [chatCompletions]
