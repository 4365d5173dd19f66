import type { AssistantMessage, ChatReply, ChatRequest } from '../chat.js'

/** Notices a server that drops old messages without saying so: the history grows, and its prompt count does not. */
export class TruncationWatch {
  readonly #askedWith = new WeakMap<
    AssistantMessage,
    { model?: string; messages: number; tools: number; tokens: number }
  >()
  readonly #warn: (message: string) => void
  #warned = false

  constructor(warn: (message: string) => void) {
    this.#warn = warn
  }

  observe({ model, messages, tools = [] }: ChatRequest, { message, usage }: ChatReply): void {
    if (this.#warned || usage === null) return
    this.#askedWith.set(message, { model, messages: messages.length, tools: tools.length, tokens: usage.prompt })
    const place = messages.findLastIndex(({ role }) => role === 'assistant')
    const previous = messages[place]
    const before = previous?.role === 'assistant' ? this.#askedWith.get(previous) : undefined
    const onlyGrew = before?.messages === place && before.model === model && before.tools === tools.length
    if (!onlyGrew || usage.prompt > before.tokens) return
    this.#warned = true
    this.#warn(
      `The history grew, but the prompt tokens of ${model} did not (${before.tokens}, then ${usage.prompt}). ` +
        'The server seems to drop old messages, which hurts the arm with the longer prompt. ' +
        'For Ollama, raise OLLAMA_CONTEXT_LENGTH.',
    )
  }
}
