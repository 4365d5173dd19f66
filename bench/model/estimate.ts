import type { ChatMessage, ChatRequest } from './chat.js'

const CHARACTERS_PER_TOKEN = 4

/** A rough count from the length alone, for mocks, plans and attempts that reported no usage. */
export function estimateTokens(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN)
}

export function estimateMessageTokens(message: ChatMessage): number {
  const calls = message.role === 'assistant' ? (message.tool_calls ?? []) : []
  return estimateTokens(
    (message.content ?? '') + calls.map((call) => call.function.name + call.function.arguments).join(''),
  )
}

export function estimatePromptTokens({ messages, tools }: ChatRequest): number {
  const forTools = tools?.length ? estimateTokens(JSON.stringify(tools)) : 0
  return messages.reduce((total, message) => total + estimateMessageTokens(message), forTools)
}

/** Three characters a token is on the high side, which is the safe side for a budget. */
export function tokensAtMost(characters: number): number {
  return Math.ceil(characters / 3)
}
