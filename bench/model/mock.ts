import type { AssistantMessage, ChatModel, ChatReply, ChatRequest, MockReply, MockScript } from './chat.js'
import { estimateMessageTokens, estimatePromptTokens } from './estimate.js'

const MOCK_NAME = 'mock'
const LONGEST_ECHO = 200

function echo({ messages }: ChatRequest): string {
  const asked = messages.findLast((message) => message.role === 'user')?.content ?? ''
  return `MOCK reply to: ${asked.slice(0, LONGEST_ECHO)}`
}

/** A model that answers from a script. Its tokens are estimates, and it has no price. */
export function mockModel(script: MockScript = echo): ChatModel {
  return {
    name: MOCK_NAME,
    mock: true,
    chat: async (request, options) => {
      options?.signal?.throwIfAborted()
      return replyFrom(await script(request), request)
    },
  }
}

function replyFrom(scripted: MockReply, request: ChatRequest): ChatReply {
  const { text = '', toolCalls: calls } = typeof scripted === 'string' ? { text: scripted, toolCalls: [] } : scripted
  const toolCalls = calls.map((call, index) => ({ id: `call_${request.messages.length}_${index}`, ...call }))
  const message: AssistantMessage = { role: 'assistant', content: text }
  if (toolCalls.length > 0) {
    message.tool_calls = toolCalls.map((call) => ({
      id: call.id,
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(call.arguments) },
    }))
  }
  return {
    text,
    toolCalls,
    message,
    finishReason: toolCalls.length > 0 ? 'tool_calls' : 'stop',
    model: MOCK_NAME,
    usage: { prompt: estimatePromptTokens(request), completion: estimateMessageTokens(message) },
    costUsd: null,
    waitedMs: 0,
    sent: {},
  }
}
