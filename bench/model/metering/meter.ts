import type { CallOptions, ChatModel, ChatReply, ChatRequest, Usage } from '../chat.js'
import { tokensAtMost } from '../estimate.js'
import { inTier, priceOf, type Prices } from '../prices.js'

/** What some model calls used. Null when any of them gave no figure. */
export interface Spending {
  tokens: number | null
  costUsd: number | null
}

/** What counts against a budget: estimates fill the gaps. */
export interface Amount {
  tokens: number
  costUsd: number
}

/** What one call used. Where the provider gave no usage, `estimate` is made from the text's length. */
export interface CallCost extends Spending {
  model?: string | undefined
  /** The endpoint, since hosts charge differently for one model. */
  url?: string | undefined
  estimate?: Usage
}

export interface MeterSettings {
  budgetUsd?: number
  budgetTokens?: number
  prices?: Prices
  /** What was spent before this process. */
  spent?: Amount
}

/** Adds up what a command's model calls cost. */
export class Meter {
  readonly #settings: MeterSettings
  readonly counted: Amount
  /** Some call could not even be estimated, so the budget cannot be enforced. */
  #unpriced = false

  constructor(settings: MeterSettings) {
    this.#settings = settings
    this.counted = { tokens: 0, costUsd: 0, ...settings.spent }
  }

  /** Why no further call may start. */
  get stopReason(): string | undefined {
    const { budgetUsd = Infinity, budgetTokens = Infinity } = this.#settings
    if (this.#unpriced) return 'the cost of a call is unknown, so the budget cannot be enforced'
    if (this.counted.costUsd >= budgetUsd) return `the budget of $${budgetUsd} is spent`
    if (this.counted.tokens < budgetTokens) return undefined
    return `the budget of ${budgetTokens.toLocaleString('en-US')} tokens is spent`
  }

  /** Whether a call to this model could be counted against the budget. */
  canCount(model: string | undefined, url?: string): boolean {
    const { budgetUsd, prices } = this.#settings
    return budgetUsd === undefined || priceOf(model ?? '', { prompt: 1, completion: 1 }, prices, { url }) !== null
  }

  /** Returns what the call counts for. */
  charge({ tokens, costUsd, model, url, estimate }: CallCost): Amount {
    const { budgetUsd, budgetTokens, prices } = this.#settings
    const used = tokens ?? (estimate ? estimate.prompt + estimate.completion : null)
    const cost =
      costUsd ?? (budgetUsd !== undefined && model && estimate ? priceOf(model, estimate, prices, { url }) : null)
    this.#unpriced ||= (budgetUsd !== undefined && cost === null) || (budgetTokens !== undefined && used === null)
    this.counted.tokens += used ?? 0
    this.counted.costUsd += cost ?? 0
    return { tokens: used ?? 0, costUsd: cost ?? 0 }
  }
}

/** Makes a call, and reports its cost and that of each failed attempt that may be billed. */
export async function chargedCall(
  model: ChatModel,
  request: ChatRequest,
  options: CallOptions,
  charge: (cost: CallCost, wasted: boolean) => void,
): Promise<ChatReply> {
  const asked = request.model ?? model.name
  let name = asked
  let url: string | undefined
  const reply = await model.chat(request, {
    ...options,
    beforeSend: (endpoint, tier) => {
      url = endpoint
      name = inTier(asked, tier)
      options.beforeSend?.(endpoint, tier)
    },
    onWaste: (waste) => charge({ ...spendingOf(waste), model: name, url, estimate: waste.usage }, true),
  })
  charge({ ...spendingOf(reply), model: name, url, estimate: reply.usage ?? estimateUsage(request, reply) }, false)
  return reply
}

export function spendingOf({ usage, costUsd }: Pick<ChatReply, 'usage' | 'costUsd'>): Spending {
  return { tokens: usage && usage.prompt + usage.completion, costUsd }
}

/** One unknown part makes the total unknown. */
export function addSpending(a: Spending, b: Spending): Spending {
  return {
    tokens: a.tokens === null || b.tokens === null ? null : a.tokens + b.tokens,
    costUsd: a.costUsd === null || b.costUsd === null ? null : a.costUsd + b.costUsd,
  }
}

function estimateUsage({ messages, tools }: ChatRequest, reply: ChatReply): Usage {
  const tokensIn = (value: unknown): number => tokensAtMost(JSON.stringify(value).length)
  return { prompt: tokensIn([messages, tools]), completion: tokensIn(reply.message) }
}
