import type { Job } from 'bullmq'
import { InputError, parseJson, parseValue, StorageError } from '../../files/index.js'
import { count, secretRedactor } from '../../text/index.js'
import { tell, type Interrupt } from '../../terminal/index.js'
import { VitestHost } from '../vitest/host.js'
import { connectQueue, shownAddress, tellWhenLost, type QueueLink } from './connection.js'
import { queuedRunSchema, QUEUE_NAME, shardJobSchema, type ShardResult } from './messages.js'
import { runShard } from './shard-runner.js'
import { beginAttempt } from './shared-spending.js'

/** A dead worker's shard is handed out again once its lock has expired and been noticed. */
const LOCK_MS = 6000
const STALLED_CHECK_MS = 2000

/** Takes shards until Ctrl-C. Throws when this worker cannot run a shard, which returns to the queue. */
export async function serve(queue: string, interrupt: Interrupt): Promise<void> {
  const link = await connectQueue(queue)
  tellWhenLost(link.connection, queue)
  const hosts = new Hosts()
  let leave: (error: unknown) => void = () => undefined
  const left = new Promise<unknown>((resolve) => (leave = resolve))
  const worker = new link.bullmq.Worker(
    QUEUE_NAME,
    async (job) => {
      try {
        return await processJob(job, link, hosts)
      } catch (error) {
        // Closing first keeps this worker from taking the shard that it is about to give back.
        void worker.close()
        leave(error)
        throw error
      }
    },
    { connection: link.connection, lockDuration: LOCK_MS, stalledInterval: STALLED_CHECK_MS, maxStalledCount: 5 },
  )
  worker.on('error', () => undefined)
  interrupt.graceful = true
  interrupt.signal.addEventListener('abort', () => hosts.current?.interrupt())
  tell(`Waiting for shards on ${shownAddress(queue)}.`)
  const error = await Promise.race([left, interrupt.happened])
  await interrupt.unlessStuck(worker.close())
  link.connection.disconnect()
  if (error && !interrupt.signal.aborted) throw error
}

async function processJob(job: Job, { connection }: QueueLink, hosts: Hosts): Promise<ShardResult | null> {
  const shard = parseValue(job.data, shardJobSchema, "the queue's job")
  const text = await connection.get(shard.runKey)
  // Its run has ended, died or is paused. A run that goes on offers the shard again.
  if (text === null) return null
  const queued = parseJson(text, queuedRunSchema, "the queue's run")
  const host = await hosts.for(queued.settings.run, queued.settings.concurrency)
  const attempt = await beginAttempt(connection, shard.runKey, shard.spent)
  const result = await runShard(host, queued, shard, attempt).finally(attempt.close)
  const redact = secretRedactor()
  const { halt, trials } = result
  // These faults are this worker's own, so another worker may succeed.
  if (halt?.kind === 'input' || halt?.kind === 'interrupt') throw new InputError(redact(halt.message))
  if (halt?.kind === 'storage') throw new StorageError(halt.message)
  tell(`${queued.settings.mock ? 'MOCK: ' : ''}Ran ${count(trials.length, 'trial')} of run ${queued.settings.run}.`)
  return { ...result, failures: result.failures.map(redact), halt: halt && { ...halt, message: redact(halt.message) } }
}

/** A new host for each run: vitest caches what it has compiled, and the suite may have been updated since. */
class Hosts {
  current: VitestHost | undefined
  #key: string | undefined

  async for(run: string, concurrency: number): Promise<VitestHost> {
    const key = `${run} ${concurrency}`
    if (this.current && this.#key === key) return this.current
    await this.current?.close()
    this.#key = key
    return (this.current = await VitestHost.start({ concurrency, ui: false }))
  }
}
