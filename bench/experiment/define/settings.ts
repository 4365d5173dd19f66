import { z } from 'zod'
import { amountSchema } from '../record.js'

const rate = z.number().min(0).max(1)

export const gatesSchema = z.strictObject({
  /** One rate binds each candidate, or the only arm. A map names arms, and its `*` stands for each candidate. */
  minPassRate: z.union([rate, z.record(z.string(), rate)]).optional(),
  maxRegression: rate.optional(),
  failIfWorse: z.boolean().optional(),
  requireBetter: z.boolean().optional(),
  maxCostRatio: z.number().positive().optional(),
  /** Default 0.1. */
  maxErrored: rate.optional(),
})
export type Gates = z.infer<typeof gatesSchema>

export const shardSchema = z.object({ index: z.int().min(1), count: z.int().min(1) })
export type Shard = z.infer<typeof shardSchema>

const ratesSchema = z.strictObject({
  input: z.number().min(0),
  output: z.number().min(0),
  cached: z.number().min(0).optional(),
  cacheWrite: z.number().min(0).optional(),
})

/** What the config file, the command line and the reporter's options have in common. */
export const sharedSettingsSchema = z.object({
  /** The run's folder. */
  out: z.string().min(1).optional(),
  mock: z.boolean().optional(),
  model: z.string().min(1).optional(),
  temperature: z.number().min(0).optional(),
  maxTokens: z.int().positive().optional(),
  /** More fields for every request's body. */
  extraBody: z.record(z.string(), z.unknown()).optional(),
  /** Seconds that one attempt at a request may take. */
  requestTimeout: z.number().positive().optional(),
  /** Dollars per million tokens, by model. */
  prices: z.record(z.string(), ratesSchema).optional(),
  /** The arms to run; the first is the baseline. */
  arms: z.array(z.string()).optional(),
  repeats: z.int().min(1).optional(),
  seed: z.int().min(0).optional(),
  budgetUsd: z.number().positive().optional(),
  budgetTokens: z.number().positive().optional(),
  /** Start a live run whatever its estimated cost. */
  yes: z.boolean().optional(),
  /** Seconds that an arm may take. */
  timeout: z.number().positive().optional(),
  gates: gatesSchema.optional(),
})

/** What a run tells its suites. It holds no key: those stay in the environment. Without `out`, nothing is stored. */
export const settingsSchema = sharedSettingsSchema.extend({
  run: z.string().default('local'),
  mock: z.boolean().default(false),
  /** Mock was typed or configured, not taken from the environment; only then can a gate pass on it. */
  mockChosen: z.boolean().default(false),
  seed: z.int().min(0).default(0),
  gates: gatesSchema.default({}),
  /** By suite, the repeats of the run that is resumed or replayed, which hold without `repeats`. */
  earlierRepeats: z.record(z.string(), z.int()).optional(),
  taskIds: z.array(z.string()).optional(),
  /** Runs this one repeat, counted from 0, to reproduce a trial. */
  onlyRepeat: z.int().min(0).optional(),
  concurrency: z.int().min(1).default(4),
  shard: shardSchema.optional(),
  stopEarly: z.boolean().optional(),
  /** What the run spent before this process or batch, which counts against its budgets. */
  spent: amountSchema.default({ tokens: 0, costUsd: 0 }),
  /** On a queue worker, the name of the link through which spending is shared with the run. */
  spendingLink: z.string().optional(),
  /** When to start no more trials, in milliseconds since 1970. */
  stopAt: z.number().optional(),
  /** A run folder whose saved replies answer every call. */
  replay: z.string().optional(),
  /** Replies that this run saved earlier answer the same requests again. */
  resumed: z.boolean().default(false),
  /** The run is only planned, so nothing may be downloaded or built. */
  dryRun: z.boolean().optional(),
  /** Someone is watching the vitest UI, so trials are annotated for it. */
  ui: z.boolean().default(false),
  /** The flags of single suites, by their camel-case names. A suite reads its own with `suiteOptions`. */
  options: z.record(z.string(), z.unknown()).default({}),
})
export type Settings = z.infer<typeof settingsSchema>
