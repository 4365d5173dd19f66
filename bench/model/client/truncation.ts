import type { AssistantMessage, ChatReply, ChatRequest } from '../chat.js'
import { estimatePromptTokens } from '../estimate.js'

export interface CountedCall {
  model?: string | undefined
  messages: number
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

/** Judges from a server's counts of prompt tokens whether it drops old messages without saying so. */
export class PromptCounts {
  readonly #evidence = new Map<string | undefined, Evidence>()
  readonly #wary: boolean

  /** With `wary`, only a count near our estimate is taken for real. */
  constructor({ wary }: { wary: boolean }) {
    this.#wary = wary
  }

  /** `before` is the call that this one only adds messages to. A `doubt` is odd, but no proof. */
  judge(call: CountedCall, before: CountedCall | undefined): { dropped?: string; doubt?: string } {
    const { model, sent } = call
    const evidence = this.#learn(call, before)
    if (evidence.grew && call.tokens < sent / 4 && sent - call.tokens > WINDOW_STEP)
      return dropped(`About ${sent} prompt tokens were sent to ${model}, and it counted ${call.tokens}.`)
    if (!before || call.tokens > before.tokens) return {}
    const finding = `The history grew, but the prompt tokens of ${model} did not (${before.tokens}, then ${call.tokens}).`
    const atWindow = call.tokens < sent && (evidence.lowest < call.tokens || call.tokens % WINDOW_STEP === 0)
    if (evidence.grew || atWindow || (isNearEstimate(before) && call.tokens < sent / 2 && call.tokens < before.tokens))
      return dropped(finding)
    return { doubt: finding }
  }

  #learn(call: CountedCall, before: CountedCall | undefined): Evidence {
    const evidence = this.#evidence.get(call.model) ?? { grew: false, lowest: Infinity }
    const credible = isNearEstimate(call) || (!this.#wary && call.tokens > WINDOW_STEP)
    evidence.grew ||= credible && before !== undefined && call.tokens > before.tokens
    if (isNearEstimate(call)) evidence.lowest = Math.min(evidence.lowest, call.tokens)
    this.#evidence.set(call.model, evidence)
    return evidence
  }
}

type Call = CountedCall & { tools: number }

/** Watches our own client's calls. */
export class TruncationWatch {
  readonly #askedWith = new WeakMap<AssistantMessage, Call>()
  readonly #counts = new PromptCounts({ wary: false })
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
    const verdict = this.#counts.judge(call, this.#previous(request))
    this.#askedWith.set(message, call)
    if (verdict.doubt !== undefined && !this.#warned) {
      this.#warn(`${verdict.doubt} Its counts may be made up, so do not rely on its tokens or cost.`)
      this.#warned = true
    }
    return verdict.dropped
  }

  /** The call that this one only adds messages to. */
  #previous({ model, messages, tools = [] }: ChatRequest): Call | undefined {
    const place = messages.findLastIndex(({ role }) => role === 'assistant')
    const previous = messages[place]
    if (previous?.role !== 'assistant') return undefined
    // The newer formats drop earlier reasoning when the user speaks, so the count may rightly fall.
    if (previous.received && messages.at(-1)?.role === 'user') return undefined
    const before = this.#askedWith.get(previous)
    return before?.messages === place && before.model === model && before.tools === tools.length ? before : undefined
  }
}

function isNearEstimate({ tokens, sent }: CountedCall): boolean {
  return tokens >= sent / 2 && tokens <= sent * 2.5
}

function dropped(finding: string): { dropped: string } {
  const cure = 'Give it a larger context: for Ollama, raise OLLAMA_CONTEXT_LENGTH.'
  return { dropped: `${finding} The server drops old messages. ${cure}` }
}
