import { z } from 'zod'

export const metricSpecSchema = z.object({
  /** Without a direction, a metric is shown but gets no verdict. */
  better: z.enum(['higher', 'lower']).optional(),
  /** `ratio` for tokens, cost and time; `rate` for scores from 0 to 1; `count`, the default, for the rest. */
  scale: z.enum(['rate', 'count', 'ratio']).optional(),
  /** Its name in reports, such as "intent accuracy (LLM-judged)". */
  label: z.string().optional(),
})
export type MetricSpec = z.infer<typeof metricSpecSchema>
