import { z } from 'zod'
import {
  amountSchema,
  planSchema,
  recordSchema,
  savedLineSchema,
  settingsSchema,
  versionSchema,
} from '../../experiment/index.js'

/** What crosses the queue. Keys never do: each worker reads its own from its environment. */

export const QUEUE_NAME = 'intentbench'

/** Kept under a key that expires unless the run renews it, so that workers drop the shards of a run that died. */
export const queuedRunSchema = z.object({
  schemaVersion: versionSchema,
  release: z.string(),
  selection: z.object({ files: z.array(z.string()), suites: z.array(z.string()) }),
  settings: settingsSchema,
  plans: z.array(planSchema),
})
export type QueuedRun = z.infer<typeof queuedRunSchema>

export const spendingReportSchema = z.object({ attempt: z.string(), unfinished: recordSchema })
export type SpendingReport = z.infer<typeof spendingReportSchema>

export const shardJobSchema = z.object({
  runKey: z.string(),
  spent: amountSchema,
  groups: z.array(
    z.object({
      suite: z.string(),
      task: z.string(),
      repeat: z.int(),
      arms: z.array(z.string()),
      hash: z.string().optional(),
    }),
  ),
})
export type ShardJob = z.infer<typeof shardJobSchema>

export const shardResultSchema = z.object({
  trials: z.array(z.object({ record: recordSchema, files: z.array(z.tuple([z.string(), z.string()])) })),
  replies: z.array(savedLineSchema),
  attempt: z.string(),
  failures: z.array(z.string()),
  halt: z.object({ kind: z.enum(['input', 'storage', 'fault', 'interrupt']), message: z.string() }).optional(),
  stopReason: z.string().optional(),
})
export type ShardResult = z.infer<typeof shardResultSchema>
