import { randomUUID } from 'node:crypto'
import type { EventEmitter } from 'node:events'
import { Budget, cellKey, cellsOf, countTrials, isMeasured, SCHEMA_VERSION, type Cell } from '../../experiment/index.js'
import { InputError, packageVersion, parseValue } from '../../files/index.js'
import type { Amount } from '../../model/index.js'
import { count, secretRedactor } from '../../text/index.js'
import { tell } from '../../terminal/index.js'
import { inBatches, type Executor, type Work, type WorkResult } from '../executor.js'
import type { Selection } from '../selection.js'
import { connectQueue, shownAddress, tellWhenLost } from './connection.js'
import { ShardSender } from './shard-sender.js'
import { ShardWriter } from './shard-writer.js'
import {
  QUEUE_NAME,
  shardResultSchema,
  type QueuedRun,
  type ShardJob,
  type ShardResult,
  type SpendingReport,
} from './messages.js'
import { hearSpending, tellTotal } from './shared-spending.js'

const RUN_KEY_SECONDS = 30
const MOST_OUTSTANDING = 256
const MOST_REFUSALS = 10
/** Small shards lose little to a killed worker; each costs a worker about half a second to start. */
const SHARDS_WANTED = 32
const LARGEST_SHARD = 250

type Groups = ShardJob['groups']

/** Hands the work to queue workers in small shards, and journals what comes back. Throws now if the queue is out of reach. */
export async function queueExecutor(url: string, selection: Selection): Promise<Executor> {
  const { connection } = await connectQueue(url)
  connection.disconnect()
  return (work) => runOnQueue(url, selection, work)
}

async function runOnQueue(url: string, selection: Selection, work: Work): Promise<WorkResult> {
  const queued = JSON.stringify(queuedRunOf(selection, work))
  if (secretRedactor()(queued) !== queued) {
    throw new InputError(
      'A flag or config value holds one of your keys, which must not cross the queue. Pass it by name, with --agent-env.',
    )
  }
  const { bullmq, connection } = await connectQueue(url)
  tellWhenLost(connection, url)
  const queue = new bullmq.Queue(QUEUE_NAME, { connection })
  const events = new bullmq.QueueEvents(QUEUE_NAME, { connection })
  // A lost connection comes back by itself.
  const emitters: EventEmitter[] = [queue, events]
  for (const emitter of emitters) emitter.setMaxListeners(0).on('error', () => undefined)
  const runKey = `intentbench:run:${randomUUID()}`
  const publish = (): Promise<unknown> => connection.set(runKey, queued, 'EX', RUN_KEY_SECONDS)
  await Promise.all([publish(), events.waitUntilReady()])
  const heartbeat = setInterval(() => void publish().catch(() => undefined), (RUN_KEY_SECONDS * 1000) / 3)
  tell(
    `Waiting for workers. Start each in a copy of this project with: intentbench worker --queue ${shownAddress(url)}`,
  )
  const sender = new ShardSender(queue, events, publish)
  const dispatcher = new Dispatcher(sender, runKey, work, (total) => tellTotal(connection, runKey, total))
  const stopHearing = await hearSpending(connection, runKey, (report) => dispatcher.hear(report))
  try {
    return await dispatcher.dispatch()
  } finally {
    stopHearing()
    clearInterval(heartbeat)
    await connection.del(runKey)
    await Promise.all([queue.close(), events.close()])
    connection.disconnect()
  }
}

function queuedRunOf(selection: Selection, { settings, plans }: Work): QueuedRun {
  const model = settings.model ?? plans[0]?.model
  return {
    schemaVersion: SCHEMA_VERSION,
    release: packageVersion,
    selection,
    plans,
    settings: { ...settings, model, out: undefined },
  }
}

class Dispatcher {
  readonly #sender: ShardSender
  readonly #runKey: string
  readonly #work: Work
  readonly #budget: Budget
  readonly #writer: ShardWriter
  readonly #outstanding = new Set<Promise<void>>()
  readonly #end: WorkResult
  readonly #tellTotal: (total: Amount) => void
  #crash: unknown

  constructor(sender: ShardSender, runKey: string, work: Work, onTotal: (total: Amount) => void) {
    this.#tellTotal = onTotal
    this.#sender = sender
    this.#runKey = runKey
    this.#work = work
    this.#budget = new Budget(work.settings)
    this.#writer = new ShardWriter(work.settings.out)
    this.#end = { spent: this.#budget.spent, failures: [] }
  }

  get #halted(): boolean {
    return this.#end.halt !== undefined || this.#crash !== undefined || this.#work.signal.aborted
  }

  hear(report: SpendingReport): void {
    try {
      this.#charge(report.unfinished, this.#writer.hear(report))
    } catch (error) {
      this.#crash ??= error
    }
  }

  #charge(cell: Cell, more: Amount): void {
    this.#budget.charge(cellKey(cell), more)
    if (more.tokens > 0 || more.costUsd > 0) this.#tellTotal(this.#budget.spent)
  }

  async dispatch(): Promise<WorkResult> {
    const { groups, settings, signal } = this.#work
    const interrupted = new Promise((resolve) => signal.addEventListener('abort', resolve))
    const anyEnds = (): Promise<unknown> => Promise.race([interrupted, ...this.#outstanding])
    const size = Math.min(LARGEST_SHARD, Math.max(settings.concurrency, Math.ceil(countTrials(groups) / SHARDS_WANTED)))
    for (const shard of inBatches(this.#work, size)) {
      while (this.#outstanding.size >= MOST_OUTSTANDING && !this.#halted) await anyEnds()
      if (!(await this.#budget.admit(shard, { halted: () => this.#halted, anyEnds }))) break
      const sent: Promise<void> = this.#send(shard)
        .catch((error: unknown) => void (this.#crash ??= error))
        .finally(() => this.#outstanding.delete(sent))
      this.#outstanding.add(sent)
    }
    while (this.#outstanding.size > 0 && !this.#halted) await anyEnds()
    this.#writer.close()
    if (this.#crash) throw this.#crash
    return { ...this.#end, stopReason: this.#budget.stopReason }
  }

  async #send(groups: Groups): Promise<void> {
    const result = await this.#resultOf({ runKey: this.#runKey, spent: this.#budget.spent, groups })
    if (!result || this.#work.signal.aborted) return
    const taken = this.#writer.take(result, groups)
    const records = taken.map(({ record }) => record)
    for (const { record, more } of taken) this.#charge(record, more)
    for (const { status, bill } of records) this.#work.onTrial({ status, ...bill })
    const measured = new Set(records.filter(isMeasured).map(cellKey))
    for (const trial of groups.flatMap(cellsOf).map(cellKey)) this.#budget.close(trial, measured.has(trial))
    this.#end.failures.push(...result.failures)
    this.#end.halt ??= result.halt
    this.#budget.stopReason ??= result.stopReason
  }

  /** BullMQ brings back the shard of a worker that died. One that a worker refused is offered again here. */
  async #resultOf(shard: ShardJob): Promise<ShardResult | undefined> {
    for (let refusals = 1; !this.#halted; refusals++) {
      const outcome = await this.#sender.send(shard, () => this.#halted)
      if (!outcome) break
      if ('value' in outcome) return parseValue(outcome.value, shardResultSchema, "a worker's result")
      tell(`warning: a worker gave a shard back: ${outcome.refusal}`)
      if (refusals < MOST_REFUSALS) continue
      this.#end.halt ??= { kind: 'fault', message: `a shard was given back ${count(refusals, 'time')}` }
    }
    return undefined
  }
}
