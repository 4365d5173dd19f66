import { z } from 'zod'
import type { Usage } from '../../chat.js'
import { isRecord } from '../../json-text.js'
import type { ReportedUsage } from '../protocol.js'

const amount = z.number().min(0).optional().catch(undefined)

const wireUsageSchema = z.object({
  prompt_tokens: amount,
  completion_tokens: amount,
  total_tokens: amount,
  prompt_cache_hit_tokens: amount,
  prompt_tokens_details: z.object({ cached_tokens: amount }).nullish().catch(undefined),
  completion_tokens_details: z.object({ reasoning_tokens: amount }).nullish().catch(undefined),
  cost: amount,
})

export function readUsage(body: unknown): ReportedUsage {
  const fields = isRecord(body) ? body : {}
  const { data } = wireUsageSchema.safeParse(fields['usage'] ?? {})
  return {
    usage: data ? tokensIn(data) : null,
    costUsd: data?.cost,
    selfHosted: fields['system_fingerprint'] === 'fp_ollama',
  }
}

function tokensIn(usage: z.infer<typeof wireUsageSchema>): Usage | null {
  const { prompt_tokens: prompt, completion_tokens: counted, total_tokens: total } = usage
  // No prompt is empty, so zero is a placeholder.
  if (!prompt || (counted === undefined && total === undefined)) return null
  // Some endpoints leave reasoning out of the completion count, but not out of the total.
  const completion = Math.max(counted ?? 0, (total ?? 0) - prompt)
  const cached = usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens
  const reasoning = usage.completion_tokens_details?.reasoning_tokens
  return {
    prompt,
    completion,
    ...(cached !== undefined && { cached: Math.min(cached, prompt) }),
    ...(reasoning !== undefined && { reasoning }),
  }
}
