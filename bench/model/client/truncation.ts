import type { AssistantMessage, ChatReply, ChatRequest } from '../chat.js'
import { estimatePromptTokens } from '../estimate.js'

interface Call {
  model?: string
  messages: number
  tools: number
  /** As the server counted them. */
  tokens: number
  /** As we estimate them. */
  sent: number
}

/** What shows that a model's counts follow its prompts. A server that always reports one number shows nothing. */
interface Evidence {
  grew: boolean
  /** The lowest count that was near our estimate. */
  lowest: number
}

/** Context windows come in multiples of this. */
const WINDOW_STEP = 1024

/** Notices a server that drops old messages without saying so, from its count of the prompt's tokens. */
export class TruncationWatch {
  readonly #askedWith = new WeakMap<AssistantMessage, Call>()
  readonly #evidence = new Map<string | undefined, Evidence>()
  readonly #warn: (message: string) => void
  #warned = false

  constructor(warn: (message: string) => void) {
    this.#warn = warn
  }

  /** Why this reply cannot have answered the whole prompt, if so. */
  observe(request: ChatRequest, { message, usage }: ChatReply): string | undefined {
    if (usage === null) return undefined
    const { model, messages, tools = [] } = request
    const sent = estimatePromptTokens(request)
    const call = { model, messages: messages.length, tools: tools.length, tokens: usage.prompt, sent }
    const before = this.#previous(request)
    const evidence = this.#learn(call, before)
    this.#askedWith.set(message, call)
    if (evidence.grew && call.tokens < sent / 4 && sent - call.tokens > WINDOW_STEP)
      return dropped(`About ${sent} prompt tokens were sent to ${model}, and it counted ${call.tokens}.`)
    if (!before || call.tokens > before.tokens) return undefined
    const finding = `The history grew, but the prompt tokens of ${model} did not (${before.tokens}, then ${call.tokens}).`
    const atWindow = call.tokens < sent && (evidence.lowest < call.tokens || call.tokens % WINDOW_STEP === 0)
    if (evidence.grew || atWindow || (isNearEstimate(before) && call.tokens < sent / 2 && call.tokens < before.tokens))
      return dropped(finding)
    if (!this.#warned) this.#warn(`${finding} Its counts may be made up, so do not rely on its tokens or cost.`)
    this.#warned = true
    return undefined
  }

  /** The call that this one only adds messages to. */
  #previous({ model, messages, tools = [] }: ChatRequest): Call | undefined {
    const place = messages.findLastIndex(({ role }) => role === 'assistant')
    const previous = messages[place]
    const before = previous?.role === 'assistant' ? this.#askedWith.get(previous) : undefined
    return before?.messages === place && before.model === model && before.tools === tools.length ? before : undefined
  }

  #learn(call: Call, before: Call | undefined): Evidence {
    const evidence = this.#evidence.get(call.model) ?? { grew: false, lowest: Infinity }
    const credible = isNearEstimate(call) || call.tokens > WINDOW_STEP
    evidence.grew ||= credible && before !== undefined && call.tokens > before.tokens
    if (isNearEstimate(call)) evidence.lowest = Math.min(evidence.lowest, call.tokens)
    this.#evidence.set(call.model, evidence)
    return evidence
  }
}

function isNearEstimate({ tokens, sent }: Call): boolean {
  return tokens >= sent / 2 && tokens <= sent * 2.5
}

function dropped(finding: string): string {
  return `${finding} The server drops old messages. Give it a larger context: for Ollama, raise OLLAMA_CONTEXT_LENGTH.`
}
