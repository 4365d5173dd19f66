import { fingerprint } from '../../text/index.js'
import type { Usage } from '../chat.js'
import type { Failure } from '../client/response.js'
import { spendingOf, type CallCost } from '../metering/meter.js'
import { priceOfCall, type Prices } from '../prices.js'
import type { Protocol, WireRequest } from '../protocols/protocol.js'
import type { WireReply } from '../protocols/wire-reply.js'
import type { CallEnd, WireCall } from './call.js'

/** Three characters a token is on the high side, which is the safe side for a budget. */
const CHARACTERS_PER_TOKEN = 3

/** What the gateway needs of the trial that it serves. */
export interface GatewayHost {
  prices: Prices | undefined
  /** How long a provider may stay silent. */
  timeoutMs: number
  /** Throws when no call to this model may start. */
  admit: (model: string | undefined, url: string) => void
  /** `wasted` marks a call that gave the agent no reply, but that the provider may bill. */
  charge: (cost: CallCost, wasted: boolean) => void
  /** Takes time that was lost to a provider's failures off the arm's clock. */
  excuse: (ms: number) => void
}

/** One call, after it has passed. */
export interface Passage {
  protocol: Protocol
  url: URL
  request: WireRequest
  requestBytes: number
  reply: WireReply
  failure: Failure | undefined
  startedAt: number
  /** Set when the call was given up before the reply was whole. */
  abandoned?: { silentMs: number; byAgent: boolean } | undefined
}

/** Keeps the account of one trial's calls. */
export class Ledger {
  /** The first request of each conversation. */
  readonly openings: WireRequest[] = []
  readonly ends: CallEnd[] = []
  readonly #host: GatewayHost
  readonly #conversations = new Map<string, number>()
  /** By conversation: only one that is tried again has waited. */
  readonly #failingSince = new Map<number, number>()
  #excusedUntil = 0

  constructor(host: GatewayHost) {
    this.#host = host
  }

  /** Returns the call if the provider answered it. */
  enter(passage: Passage): WireCall | undefined {
    const { protocol, url, request, reply, failure, abandoned } = passage
    const conversation = this.#conversationOf(request)
    const hadTools = request.tools.length > 0
    this.ends.push({
      endpoint: url.origin + url.pathname,
      model: request.model,
      conversation,
      hadTools,
      failure,
      finish: reply.finish,
      silentMs: abandoned?.silentMs,
    })
    if (failure || abandoned) {
      const mayPass = failure?.cause === 'passing' || failure?.cause === 'rate-limit'
      if (mayPass && !this.#failingSince.has(conversation)) this.#failingSince.set(conversation, passage.startedAt)
      // An agent that hangs up on a reply has still used it, so its total is unknown and not smaller.
      if (abandoned?.byAgent && reply.characters > 0) this.#charge(passage, null, false)
      else if (abandoned || failure?.billable) this.#charge(passage, this.#estimate(passage), true)
      return undefined
    }
    this.#excuseWait(conversation, passage.startedAt)
    return { protocol: protocol.name, request, reply, conversation, costUsd: this.#charge(passage, reply.usage, false) }
  }

  /** Subagents may wait out the same outage, whose time counts once. */
  #excuseWait(conversation: number, until: number): void {
    const since = this.#failingSince.get(conversation)
    this.#failingSince.delete(conversation)
    if (since === undefined || until <= this.#excusedUntil) return
    this.#host.excuse(Math.max(0, until - Math.max(since, this.#excusedUntil)))
    this.#excusedUntil = until
  }

  #charge(passage: Passage, usage: Usage | null, wasted: boolean): number | null {
    const { request, reply, url } = passage
    const names = { asked: request.model ?? '', answered: reply.model }
    const clues = { url: url.href, reported: reply.costUsd, selfHosted: reply.selfHosted }
    const costUsd = priceOfCall(names, usage, this.#host.prices, clues)
    const estimate = usage ?? this.#estimate(passage)
    this.#host.charge({ ...spendingOf({ usage, costUsd }), model: request.model, url: url.href, estimate }, wasted)
    return costUsd
  }

  /** A stream that was cut may have told its prompt's size, but not its own. */
  #estimate({ requestBytes, reply: { usage, characters } }: Passage): Usage {
    const completion = Math.max(usage?.completion ?? 0, Math.ceil(characters / CHARACTERS_PER_TOKEN))
    return { prompt: Math.ceil(requestBytes / CHARACTERS_PER_TOKEN), ...usage, completion }
  }

  /** A conversation is known by what the user's side says before the model's first word. */
  #conversationOf(request: WireRequest): number {
    const reply = request.messages.findIndex(({ role }) => role === 'assistant' || role === 'tool')
    const opening = request.messages.slice(0, reply < 0 ? undefined : reply).filter(({ role }) => role === 'user')
    const key = fingerprint([request.tools.length > 0, opening.map(({ text }) => text)])
    const number = this.#conversations.get(key) ?? this.openings.push(request) - 1
    this.#conversations.set(key, number)
    return number
  }
}
