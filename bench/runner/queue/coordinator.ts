import { randomUUID } from 'node:crypto'
import type { EventEmitter } from 'node:events'
import type { Queue, QueueEvents } from 'bullmq'
import { printable } from '../../../reporters/index.js'
import { Budget, cellKey, cellsOf, countTrials, isMeasured, SCHEMA_VERSION } from '../../experiment/index.js'
import { InputError, messageOf, packageVersion, parseValue } from '../../files/index.js'
import { count, secretRedactor } from '../../text/index.js'
import { tell } from '../../terminal/index.js'
import { inPieces, type Work } from '../batches.js'
import type { BatchEnd } from '../vitest/engine.js'
import type { Selection } from '../selection.js'
import { connectQueue, shownAddress } from './connection.js'
import { Intake } from './intake.js'
import { QUEUE_NAME, shardResultSchema, type Brief, type ShardJob, type ShardResult } from './messages.js'

const BRIEF_SECONDS = 30
const MOST_OUTSTANDING = 256
const MOST_REFUSALS = 10
/** Small shards lose little to a killed worker; each costs a worker about half a second to start. */
const SHARDS_WANTED = 32
const LARGEST_SHARD = 250

type Blocks = ShardJob['blocks']

/** Hands the work to queue workers in small shards, and journals what comes back. */
export async function runOnQueue(url: string, selection: Selection, work: Work): Promise<BatchEnd> {
  const brief = JSON.stringify(briefFor(selection, work))
  if (secretRedactor()(brief) !== brief) {
    throw new InputError(
      'A flag or config value holds one of your keys, which must not cross the queue. Pass it by name, with --agent-env.',
    )
  }
  const { bullmq, connection } = await connectQueue(url)
  const queue = new bullmq.Queue(QUEUE_NAME, { connection })
  const events = new bullmq.QueueEvents(QUEUE_NAME, { connection })
  // A lost connection comes back by itself.
  const emitters: EventEmitter[] = [queue, events]
  for (const emitter of emitters) emitter.setMaxListeners(0).on('error', () => undefined)
  const briefKey = `intentbench:brief:${randomUUID()}`
  const publish = (): Promise<unknown> => connection.set(briefKey, brief, 'EX', BRIEF_SECONDS)
  await Promise.all([publish(), events.waitUntilReady()])
  const heartbeat = setInterval(() => void publish().catch(() => undefined), (BRIEF_SECONDS * 1000) / 3)
  tell(
    `Waiting for workers. Start each in a copy of this project with: intentbench worker --queue ${shownAddress(url)}`,
  )
  try {
    return await new Dealer(queue, events, briefKey, work).deal()
  } finally {
    clearInterval(heartbeat)
    await connection.del(briefKey)
    await Promise.all([queue.close(), events.close()])
    connection.disconnect()
  }
}

function briefFor(selection: Selection, { settings, plans }: Work): Brief {
  const model = settings.model ?? plans[0]?.model
  return {
    schemaVersion: SCHEMA_VERSION,
    release: packageVersion,
    selection,
    plans,
    settings: { ...settings, model, out: undefined },
  }
}

class Dealer {
  readonly #queue: Queue
  readonly #events: QueueEvents
  readonly #briefKey: string
  readonly #work: Work
  readonly #budget: Budget
  readonly #intake: Intake
  readonly #outstanding = new Set<Promise<void>>()
  readonly #end: BatchEnd
  #crash: unknown

  constructor(queue: Queue, events: QueueEvents, briefKey: string, work: Work) {
    this.#queue = queue
    this.#events = events
    this.#briefKey = briefKey
    this.#work = work
    this.#budget = new Budget(work.settings)
    this.#intake = new Intake(work.settings.out)
    this.#end = { spent: this.#budget.spent, failures: [] }
  }

  get #halted(): boolean {
    return this.#end.halt !== undefined || this.#crash !== undefined || this.#work.signal.aborted
  }

  async deal(): Promise<BatchEnd> {
    const { blocks, settings, signal } = this.#work
    const interrupted = new Promise((resolve) => signal.addEventListener('abort', resolve))
    const anyEnds = (): Promise<unknown> => Promise.race([interrupted, ...this.#outstanding])
    const size = Math.min(LARGEST_SHARD, Math.max(settings.concurrency, Math.ceil(countTrials(blocks) / SHARDS_WANTED)))
    for (const shard of inPieces(this.#work, size)) {
      while (this.#outstanding.size >= MOST_OUTSTANDING && !this.#halted) await anyEnds()
      if (!(await this.#budget.admit(shard, { halted: () => this.#halted, anyEnds }))) break
      const sent: Promise<void> = this.#send(shard)
        .catch((error: unknown) => void (this.#crash ??= error))
        .finally(() => this.#outstanding.delete(sent))
      this.#outstanding.add(sent)
    }
    while (this.#outstanding.size > 0 && !this.#halted) await anyEnds()
    this.#intake.close()
    if (this.#crash) throw this.#crash
    return { ...this.#end, stopReason: this.#budget.stopReason }
  }

  async #send(blocks: Blocks): Promise<void> {
    const before = { ...this.#budget.spent }
    const result = await this.#resultOf({ briefKey: this.#briefKey, spent: before, blocks })
    if (!result || this.#work.signal.aborted) return
    const records = this.#intake.take(result, blocks)
    for (const { status, bill } of records) this.#work.onTrial({ status, ...bill })
    // The worker's own count has its estimates for calls that came without usage, so its trials share that.
    const share = (unit: 'tokens' | 'costUsd'): number => (result.spent[unit] - before[unit]) / records.length
    for (const record of records)
      this.#budget.charge(cellKey(record), { tokens: share('tokens'), costUsd: share('costUsd') })
    const measured = new Set(records.filter(isMeasured).map(cellKey))
    for (const trial of blocks.flatMap(cellsOf).map(cellKey)) this.#budget.close(trial, measured.has(trial))
    this.#end.failures.push(...result.failures)
    this.#end.halt ??= result.halt
    this.#budget.stopReason ??= result.stopReason
  }

  /** BullMQ brings back the shard of a worker that died. One that a worker refused is offered again here. */
  async #resultOf(shard: ShardJob): Promise<ShardResult | undefined> {
    for (let refusals = 1; !this.#halted; refusals++) {
      const job = await this.#queue.add('shard', shard, {
        removeOnComplete: { age: 3600 },
        removeOnFail: { age: 3600 },
      })
      const outcome = await job.waitUntilFinished(this.#events).then(
        (value: unknown) => ({ value }),
        (error: unknown) => ({ refusal: printable(messageOf(error)) }),
      )
      await job.remove().catch(() => undefined)
      if ('value' in outcome) return parseValue(outcome.value, shardResultSchema, "a worker's result")
      tell(`warning: a worker gave a shard back: ${outcome.refusal}`)
      if (refusals < MOST_REFUSALS) continue
      this.#end.halt ??= { kind: 'fault', message: `a shard was given back ${count(refusals, 'time')}` }
    }
    return undefined
  }
}
