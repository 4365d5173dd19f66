import { z } from 'zod'
import { plainValuesSchema } from '../record.js'
import { gatesSchema, shardSchema } from '../define/settings.js'

export const metricSpecSchema = z.object({
  /** Without a direction, a metric is shown but gets no verdict. */
  better: z.enum(['higher', 'lower']).optional(),
  /** `ratio` for tokens, cost and time; `rate` for scores from 0 to 1; `count`, the default, for the rest. */
  scale: z.enum(['rate', 'count', 'ratio']).optional(),
  /** Its name in reports, such as "intent accuracy (LLM-judged)". */
  label: z.string().optional(),
})
export type MetricSpec = z.infer<typeof metricSpecSchema>

/** Named parts, each a value or a hash, so that a difference can be named. */
const fingerprintSchema = z.record(z.string(), z.string())

const sourcePartSchema = z.object({
  hash: z.string(),
  /** How many of the run's task ids and arm names it holds. */
  names: z.int().optional(),
  /** It may change when the run gains tasks, or gains anything. */
  extensible: z.enum(['tasks', 'any']).optional(),
})
export type SourcePart = z.infer<typeof sourcePartSchema>

/** What one run set out to measure in one suite. */
export const planSchema = z.object({
  run: z.string().optional(),
  suite: z.string(),
  /** The instrument whose sections its reports have, or null for none. Older plans lack it. */
  instrument: z.string().nullable().optional(),
  tasks: z.array(
    z.object({
      id: z.string(),
      hash: z.string().optional(),
      group: z.string().optional(),
      skip: z.string().optional(),
      /** The start of the task as text, for the page. A bundled instrument's records describe their own. */
      text: z.string().optional(),
    }),
  ),
  /** The first is the baseline. */
  arms: z.array(
    z.object({
      name: z.string(),
      model: z.string().optional(),
      external: z.boolean().optional(),
      fingerprint: fingerprintSchema.optional(),
    }),
  ),
  repeats: z.int().min(0),
  /** The repeats that the suite asks for, where no flag overrode them. */
  suiteRepeats: z.int().optional(),
  onlyRepeat: z.int().min(0).optional(),
  metrics: z.record(z.string(), metricSpecSchema).default({}),
  seed: z.int().optional(),
  mock: z.boolean().optional(),
  /** The run's model, which calls go to unless their arm or request names another. */
  model: z.string().optional(),
  conditions: plainValuesSchema.optional(),
  /** A hash of the scorer's source. */
  scorer: z.string().optional(),
  /** The parts of the suite file and of its local imports. Older plans lack it. */
  sources: z.record(z.string(), sourcePartSchema).optional(),
  gates: gatesSchema.optional(),
  tokensPerTrial: z.number().optional(),
  shard: shardSchema.optional(),
  /** It runs by the looks of `--stop-early`. Under `maxRegression` it never stops for futility. */
  stopEarly: gatesSchema.pick({ maxRegression: true }).optional(),
  /** Trials were added after some results were in. */
  extended: z.boolean().optional(),
  /** The runs whose results chose its tasks. */
  chosenBy: z.array(z.string()).optional(),
  /** The run whose saved replies this one used. */
  replayOf: z.string().optional(),
  /** The arguments of `intentbench run` that define the suite and its arms. */
  command: z.array(z.string()).optional(),
})
export type Plan = z.infer<typeof planSchema>

/** The ids of the tasks that the plan does not skip. */
export function runnableTasks({ tasks }: Plan): string[] {
  return tasks.filter(({ skip }) => skip === undefined).map(({ id }) => id)
}

export const harnessMetrics = {
  tokens: { better: 'lower', scale: 'ratio' },
  costUsd: { better: 'lower', scale: 'ratio', label: 'cost (USD)' },
} as const satisfies Record<string, MetricSpec>
