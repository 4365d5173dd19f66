import { z } from 'zod'
import type { Usage } from '../../chat.js'
import { isRecord } from '../../json-text.js'
import { amount, maybe } from '../fields.js'
import type { ReportedUsage } from '../protocol.js'

const wireUsageSchema = z.object({
  prompt_tokens: amount,
  completion_tokens: amount,
  total_tokens: amount,
  prompt_cache_hit_tokens: amount,
  prompt_tokens_details: maybe(z.object({ cached_tokens: amount, cache_write_tokens: amount })),
  completion_tokens_details: maybe(z.object({ reasoning_tokens: amount })),
  cost: amount,
  is_byok: z.boolean().catch(false),
  cost_details: maybe(z.object({ upstream_inference_cost: amount })),
})

/** How Ollama and llama.cpp (`b9222-5a1c3f0`) sign their replies. */
const OWN_SERVER = /^(?:fp_ollama|b\d+-\w+)$/

export function readUsage(body: unknown): ReportedUsage {
  const fields = isRecord(body) ? body : {}
  const { data } = wireUsageSchema.safeParse(fields['usage'] ?? {})
  return {
    usage: data ? tokensIn(data) : null,
    costUsd: data && costIn(data),
    selfHosted: OWN_SERVER.test(String(fields['system_fingerprint'])),
  }
}

/** With the user's own provider key, OpenRouter's `cost` is only its fee. */
function costIn({ cost, is_byok: ownKey, cost_details: details }: z.infer<typeof wireUsageSchema>): number | undefined {
  if (!ownKey) return cost
  return details?.upstream_inference_cost === undefined ? undefined : details.upstream_inference_cost + (cost ?? 0)
}

function tokensIn(usage: z.infer<typeof wireUsageSchema>): Usage | null {
  const { prompt_tokens: prompt, completion_tokens: counted, total_tokens: total } = usage
  // No prompt is empty, so zero is a placeholder.
  if (!prompt || (counted === undefined && total === undefined)) return null
  // Some endpoints leave reasoning out of the completion count, but not out of the total.
  const completion = Math.max(counted ?? 0, (total ?? 0) - prompt)
  const cached = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens
  const written = usage.prompt_tokens_details?.cache_write_tokens
  const reasoning = usage.completion_tokens_details?.reasoning_tokens
  return {
    prompt,
    completion,
    ...(cached !== undefined && { cached: Math.min(cached, prompt) }),
    ...(written && { cacheWrite: Math.min(written, Math.max(0, prompt - (cached ?? 0))) }),
    ...(reasoning !== undefined && { reasoning }),
  }
}
