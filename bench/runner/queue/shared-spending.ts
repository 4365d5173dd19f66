import { randomUUID } from 'node:crypto'
import type { Redis } from 'ioredis'
import { tryParseJson } from '../../files/index.js'
import { amountSchema, openSpendingLink } from '../../experiment/index.js'
import { type Amount } from '../../model/index.js'
import { spendingReportSchema, type SpendingReport } from './messages.js'

// Workers report each call's cost as it comes, and the run answers with its total, so that all stop at one budget.
// A message that is lost with the connection is made good by the next, since each holds a sum.

const reportsOf = (runKey: string): string => `${runKey}:spending`
const totalOf = (runKey: string): string => `${runKey}:total`

const TOTAL_SECONDS = 3600

async function subscribe(connection: Redis, channel: string, hear: (value: unknown) => void): Promise<() => void> {
  const subscriber = connection.duplicate({ lazyConnect: false }).on('error', () => undefined)
  subscriber.on('message', (_channel: string, text: string) => hear(tryParseJson(text)))
  await subscriber.subscribe(channel)
  return () => subscriber.disconnect()
}

/** The run's side. Returns the function that ends it. */
export function hearSpending(
  connection: Redis,
  runKey: string,
  hear: (report: SpendingReport) => void,
): Promise<() => void> {
  return subscribe(connection, reportsOf(runKey), (value) => {
    const { data } = spendingReportSchema.safeParse(value)
    if (data) hear(data)
  })
}

export function tellTotal(connection: Redis, runKey: string, total: Amount): void {
  const [key, text] = [totalOf(runKey), JSON.stringify(total)]
  void connection
    .pipeline()
    .set(key, text, 'EX', TOTAL_SECONDS)
    .publish(key, text)
    .exec()
    .catch(() => undefined)
}

/** One worker's go at one shard. */
export interface ShardAttempt {
  /** Also the name of its link to the trials. */
  id: string
  /** The run's total, as last heard. */
  total: Amount
  close: () => void
}

/** A worker's side. `total` is what the run had spent when it queued the shard. */
export async function beginAttempt(connection: Redis, runKey: string, total: Amount): Promise<ShardAttempt> {
  const id = randomUUID()
  const link = openSpendingLink(id, async (news) => {
    const published = connection
      .publish(reportsOf(runKey), JSON.stringify({ attempt: id, ...news }))
      .catch(() => undefined)
    // Trials go on while the queue is away.
    if (connection.status === 'ready') await published
  })
  const latest = { ...total }
  const hear = (value: unknown): void => {
    const { data } = amountSchema.safeParse(value)
    if (!data) return
    latest.tokens = Math.max(latest.tokens, data.tokens)
    latest.costUsd = Math.max(latest.costUsd, data.costUsd)
    void link.send({ total: latest })
  }
  const unsubscribe = await subscribe(connection, totalOf(runKey), hear)
  hear(tryParseJson((await connection.get(totalOf(runKey))) ?? ''))
  const close = (): void => {
    unsubscribe()
    link.close()
  }
  return { id, total: latest, close }
}
