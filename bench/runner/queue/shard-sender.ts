import { randomUUID } from 'node:crypto'
import type { Job, Queue, QueueEvents } from 'bullmq'
import { printable } from '../../../reporters/index.js'
import { messageOf } from '../../files/index.js'
import { tell } from '../../terminal/index.js'
import type { ShardJob } from './messages.js'

/** No event says that a job is gone, so the queue is asked this often. */
const CHECK_MS = 2000
const KEPT = { age: 3600 }

type Outcome = { value: unknown } | { refusal: string }

/** Gets a worker's answer for a shard, however often the queue loses it. */
export class ShardSender {
  readonly #queue: Queue
  readonly #events: QueueEvents
  readonly #publishRun: () => Promise<unknown>
  #toldAt = -Infinity

  constructor(queue: Queue, events: QueueEvents, publishRun: () => Promise<unknown>) {
    this.#queue = queue
    this.#events = events
    this.#publishRun = publishRun
  }

  /** Undefined once the run has halted. */
  async send(shard: ShardJob, halted: () => boolean): Promise<Outcome | undefined> {
    while (!halted()) {
      // A server that lost its data counts from 1 again, which would give two shards one id.
      const options = { jobId: randomUUID(), removeOnComplete: KEPT, removeOnFail: KEPT }
      const job = await this.#queue.add('shard', shard, options)
      const outcome = await this.#outcomeOf(job, halted)
      await job.remove().catch(() => undefined)
      if (outcome || halted()) return outcome
      this.#tellLoss()
      await this.#publishRun()
    }
    return undefined
  }

  /** Undefined when the job is gone, or a worker dropped it because the run's key had expired. */
  async #outcomeOf(job: Job, halted: () => boolean): Promise<Outcome | undefined> {
    while (!halted()) {
      try {
        const value: unknown = await job.waitUntilFinished(this.#events, CHECK_MS)
        return value === null ? undefined : { value }
      } catch (error) {
        const state = await job.getState()
        if (state === 'unknown') return undefined
        if (state !== 'failed') continue
        const failed = await this.#queue.getJob(job.id ?? '')
        return { refusal: printable(failed?.failedReason ?? messageOf(error)) }
      }
    }
    return undefined
  }

  /** All waiting shards are lost together. */
  #tellLoss(): void {
    if (Date.now() - this.#toldAt > 5 * CHECK_MS)
      tell('The queue lost shards, as after a restart or a long pause. They are sent again.')
    this.#toldAt = Date.now()
  }
}
