import { createRequire } from 'node:module'
import type * as PriceTable from '@pydantic/genai-prices'
import type { Usage } from './chat.js'

/** Dollars per million tokens. Without `cached`, cached tokens cost as much as other input. */
interface Rates {
  input: number
  output: number
  cached?: number
}

/** The user's own rates, by model. */
export type Prices = Record<string, Rates>

export interface PriceClues {
  /** The dollars that the provider said the call cost. */
  reported?: number
  /** The endpoint, since hosts charge differently for one model. */
  url?: string
  /** The user runs the model, so what its maker charges says nothing. */
  selfHosted?: boolean
  /** The usage adds up many calls, so its size does not put it in a more expensive tier. */
  summed?: boolean
}

const WITHIN_FIRST_TIER = 30_000

type Tariff = (usage: Usage) => number | null

/** What a call costs in dollars: by the user's rates, else as the provider reports, else by the bundled table, else null. */
export function priceOf(model: string, usage: Usage | null, prices?: Prices, source: PriceClues = {}): number | null {
  const rates = prices && Object.hasOwn(prices, model) ? prices[model] : undefined
  if (rates && usage) return charge(rates, usage)
  if (source.reported !== undefined) return source.reported
  if (!usage || source.selfHosted) return null
  const tariff = tariffOf(model, source.url)
  const calls = source.summed ? Math.ceil(usage.prompt / WITHIN_FIRST_TIER) || 1 : 1
  const { prompt, completion, cached = 0 } = usage
  const each = tariff({ prompt: prompt / calls, completion: completion / calls, cached: cached / calls })
  return each === null ? null : each * calls
}

function charge(rates: Rates, { prompt, completion, cached = 0 }: Usage): number {
  return ((prompt - cached) * rates.input + cached * (rates.cached ?? rates.input) + completion * rates.output) / 1e6
}

const tariffs = new Map<string, Tariff>()

function tariffOf(model: string, url: string | undefined): Tariff {
  const key = `${url} ${model}`
  const tariff = tariffs.get(key) ?? lookUp(model, url)
  tariffs.set(key, tariff)
  return tariff
}

function lookUp(model: string, url: string | undefined): Tariff {
  // Loaded here, since the table is large and most commands never need it.
  const table: typeof PriceTable = createRequire(import.meta.url)('@pydantic/genai-prices')
  const host = url === undefined ? undefined : table.findProvider({ providerApiUrl: url })
  const calculate = ({ prompt, completion, cached = 0 }: Usage): PriceTable.PriceCalculationResult => {
    const tokens = { input_tokens: prompt, output_tokens: completion, cache_read_tokens: cached }
    if (host) return table.calcPrice(tokens, model, { providerId: host.id })
    // Gateways and agent CLIs write the provider before the model.
    const [, providerId, name] = /^([\w-]+)\/(.+)$/.exec(model) ?? []
    return table.calcPrice(tokens, name ?? model, { providerId })
  }
  const listed = calculate({ prompt: 0, completion: 0 })
  if (!listed) return () => null
  const rates = flatRates(listed)
  return rates ? (usage) => charge(rates, usage) : (usage) => calculate(usage)?.total_price ?? null
}

/** The rates of a model that has no tiers, no fee per request and no price by the hour: most, and far quicker. */
function flatRates({ model, model_price: price }: PriceTable.PriceCalculation): Rates | undefined {
  const { input_mtok: input, output_mtok: output, cache_read_mtok: cached, requests_kcount: fee } = price
  if (Array.isArray(model.prices) || fee !== undefined || typeof cached === 'object') return undefined
  return typeof input === 'number' && typeof output === 'number' ? { input, output, cached } : undefined
}
