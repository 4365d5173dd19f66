import { z } from 'zod'
import { amount, label, maybe } from './fields.js'

const named = maybe(z.object({ effort: label }))

const bodySchema = z.object({
  reasoning_effort: label,
  reasoning: named,
  output_config: named,
  thinking: maybe(z.object({ budget_tokens: amount })),
  generationConfig: maybe(
    z.object({ thinkingConfig: maybe(z.object({ thinkingLevel: label, thinkingBudget: amount })) }),
  ),
})

/** How hard a request of any protocol asks the model to think: a level, or else a budget of tokens. */
export function effortIn(body: unknown): string | number | undefined {
  const asked = bodySchema.safeParse(body).data
  const google = asked?.generationConfig?.thinkingConfig
  const level =
    asked?.reasoning_effort ?? asked?.reasoning?.effort ?? asked?.output_config?.effort ?? google?.thinkingLevel
  return level?.toLowerCase() ?? asked?.thinking?.budget_tokens ?? google?.thinkingBudget
}
