import { sha256 } from '../../text/index.js'
import type { Usage } from '../chat.js'
import type { Failure } from '../client/response.js'
import { tokensAtMost } from '../estimate.js'
import { spendingOf, type CallCost } from '../metering/meter.js'
import { inTier, priceOfCall, type Prices } from '../prices.js'
import type { Protocol, RequestHead, WireRequest } from '../protocols/protocol.js'
import type { WireReply } from '../protocols/wire-reply.js'
import type { CallEnd, WireCall } from './call.js'

/** What the gateway needs of the trial that it serves. */
export interface GatewayHost {
  prices: Prices | undefined
  /** How long a provider may stay silent. */
  timeoutMs: number
  /** Throws when no call to this model may start. */
  admit: (model: string | undefined, url: string) => void
  /** False when the budget is in dollars, and the model has no price. */
  canCount: (model: string | undefined, url: string) => boolean
  /** `wasted` marks a call that gave the agent no reply, but that the provider may bill. Settles once a kill cannot lose the bill. */
  charge: (cost: CallCost, wasted: boolean) => unknown
  /** Takes the rest of a sentence for the report, which begins "In 3 trials of arm A,". */
  caution: (words: string) => void
  /** Takes time that was lost to a provider's failures off the arm's clock. */
  excuse: (ms: number) => void
}

/** One call, after it has passed. */
export interface Passage {
  protocol: Protocol
  url: URL
  request: WireRequest
  /** The service tier that it asked for. */
  tier: string | undefined
  author: CallEnd['author']
  requestBytes: number
  reply: WireReply
  failure: Failure | undefined
  startedAt: number
  /** Set when the call was given up before the reply was whole. */
  abandoned?: { silentMs: number; byAgent: boolean } | undefined
}

type Billed = Pick<Passage, 'url' | 'tier' | 'requestBytes' | 'reply'> & { request: Pick<WireRequest, 'model'> }

/** Keeps the account of one trial's calls. */
export class Ledger {
  /** The first request of each conversation. */
  readonly #openings: WireRequest[] = []
  /** Settles once the charges so far are safe. */
  charged: unknown
  readonly ends: CallEnd[] = []
  readonly #host: GatewayHost
  readonly #conversations = new Map<string, number>()
  /** By conversation: only one that is tried again has waited. */
  readonly #failingSince = new Map<number, number>()
  readonly #late = new WeakSet<WireRequest>()
  #heard: 'nothing' | 'maybe a side call' | 'work' = 'nothing'
  #excusedUntil = 0

  constructor(host: GatewayHost) {
    this.#host = host
  }

  /** The request with which the program began its own work. Undefined when the model may have shaped it. */
  get opening(): WireRequest | undefined {
    const spoken = this.#openings.filter(({ messages }) => messages.length > 0)
    const first = spoken.find(({ tools }) => tools.length > 0) ?? spoken[0]
    return first && this.#late.has(first) ? undefined : first
  }

  /** Who may have written a request that starts now. */
  authorOf({ tools }: RequestHead): CallEnd['author'] {
    if (this.#heard === 'nothing') return 'program'
    return this.#heard === 'work' || tools.length === 0 ? 'model' : 'unclear'
  }

  /** Gives `call` if the provider answered it. */
  enter(passage: Passage): { end: CallEnd; call?: WireCall } {
    const { protocol, url, request, reply, failure, abandoned, author } = passage
    if (author === 'model') this.#late.add(request)
    const conversation = this.#conversationOf(request)
    const hadTools = request.tools.length > 0
    const end = {
      endpoint: url.origin + url.pathname,
      model: request.model,
      author,
      hadTools,
      failure,
      finish: reply.finish,
      silentMs: abandoned?.silentMs,
    }
    this.ends.push(end)
    if (failure || abandoned) {
      const mayPass = failure?.cause === 'passing' || failure?.cause === 'rate-limit'
      if (mayPass && !this.#failingSince.has(conversation)) this.#failingSince.set(conversation, passage.startedAt)
      // An agent that hangs up on a reply has still used it, so its total is unknown and not smaller.
      if (abandoned?.byAgent && reply.generated > 0) this.#charge(passage, null, false)
      else if (abandoned || failure?.billable) this.#charge(passage, this.#estimate(passage), true)
      return { end }
    }
    const isWork = hadTools || request.messages.length > (this.#openings[conversation]?.messages.length ?? 0)
    if (this.#heard !== 'work') this.#heard = isWork ? 'work' : 'maybe a side call'
    this.#excuseWait(conversation, passage.startedAt)
    const costUsd = this.#charge(passage, reply.usage, false)
    return { end, call: { protocol: protocol.name, request, reply, conversation, costUsd } }
  }

  /** A call of the gateway's own is billed, and is not the arm's. */
  enterOwn(call: Billed): void {
    this.#charge(call, (call.reply.finish && call.reply.usage) ?? this.#estimate(call), true)
  }

  /** Subagents may wait out the same outage, whose time counts once. */
  #excuseWait(conversation: number, until: number): void {
    const since = this.#failingSince.get(conversation)
    this.#failingSince.delete(conversation)
    if (since === undefined || until <= this.#excusedUntil) return
    this.#host.excuse(Math.max(0, until - Math.max(since, this.#excusedUntil)))
    this.#excusedUntil = until
  }

  #charge(passage: Billed, usage: Usage | null, wasted: boolean): number | null {
    const { request, reply, url, tier } = passage
    const names = { asked: request.model ?? '', answered: reply.model, tier: reply.tier ?? tier }
    const clues = { url: url.href, reported: reply.costUsd, selfHosted: reply.selfHosted }
    const costUsd = priceOfCall(names, usage, this.#host.prices, clues)
    const estimate = usage ?? this.#estimate(passage)
    const model = request.model && inTier(request.model, tier)
    this.charged = this.#host.charge({ ...spendingOf({ usage, costUsd }), model, url: url.href, estimate }, wasted)
    return costUsd
  }

  /** A stream that was cut may have told its prompt's size, but not its own. */
  #estimate({ requestBytes, reply: { usage, generated } }: Billed): Usage {
    const completion = Math.max(usage?.completion ?? 0, tokensAtMost(generated))
    return { prompt: tokensAtMost(requestBytes), ...usage, completion }
  }

  /** A conversation is known by what the user's side says before the model's first word. */
  #conversationOf(request: WireRequest): number {
    const reply = request.messages.findIndex(({ role }) => role === 'assistant' || role === 'tool')
    const opening = request.messages.slice(0, reply < 0 ? undefined : reply).filter(({ role }) => role === 'user')
    const key = sha256([request.tools.length > 0, ...opening.map(({ text }) => text)].join('\0'))
    const number = this.#conversations.get(key) ?? this.#openings.push(request) - 1
    this.#conversations.set(key, number)
    return number
  }
}
