import type { Job } from 'bullmq'
import { InputError, parseJson, parseValue, StorageError } from '../../files/index.js'
import { count, secretRedactor } from '../../text/index.js'
import { tell, type Interrupt } from '../../terminal/index.js'
import { Engine } from '../vitest/engine.js'
import { connectQueue, shownAddress, type QueueLink } from './connection.js'
import { briefSchema, QUEUE_NAME, shardJobSchema, type ShardResult } from './messages.js'
import { runShard } from './shard-runner.js'

/** A dead worker's shard is handed out again once its lock has lapsed and been noticed. */
const LOCK_MS = 6000
const STALLED_CHECK_MS = 2000

/** Takes shards until Ctrl-C. Throws when this worker is unfit for a shard, which goes back. */
export async function serve(queue: string, interrupt: Interrupt): Promise<void> {
  const link = await connectQueue(queue)
  const engines = new Engines()
  let leave: (error: unknown) => void = () => undefined
  const left = new Promise<unknown>((resolve) => (leave = resolve))
  const worker = new link.bullmq.Worker(
    QUEUE_NAME,
    async (job) => {
      try {
        return await processJob(job, link, engines)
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
  interrupt.signal.addEventListener('abort', () => engines.current?.interrupt())
  tell(`Waiting for shards on ${shownAddress(queue)}.`)
  const error = await Promise.race([left, interrupt.happened])
  await interrupt.unlessStuck(worker.close())
  link.connection.disconnect()
  if (error && !interrupt.signal.aborted) throw error
}

async function processJob(job: Job, { connection }: QueueLink, engines: Engines): Promise<ShardResult | null> {
  const shard = parseValue(job.data, shardJobSchema, "the queue's job")
  const text = await connection.get(shard.briefKey)
  // Its run has ended or died, so nobody would read the result.
  if (text === null) return null
  const brief = parseJson(text, briefSchema, "the queue's run")
  const result = await runShard(await engines.for(brief.settings.run, brief.settings.concurrency), brief, shard)
  const redact = secretRedactor()
  const { halt, trials } = result
  // These are this worker's troubles, not the run's: another may do better.
  if (halt?.kind === 'input' || halt?.kind === 'interrupt') throw new InputError(redact(halt.message))
  if (halt?.kind === 'storage') throw new StorageError(halt.message)
  tell(`${brief.settings.mock ? 'MOCK: ' : ''}Ran ${count(trials.length, 'trial')} of run ${brief.settings.run}.`)
  return { ...result, failures: result.failures.map(redact), halt: halt && { ...halt, message: redact(halt.message) } }
}

/** A new engine for each run: vitest caches what it has compiled, and the suite may have been updated since. */
class Engines {
  current: Engine | undefined
  #key: string | undefined

  async for(run: string, concurrency: number): Promise<Engine> {
    const key = `${run} ${concurrency}`
    if (this.current && this.#key === key) return this.current
    await this.current?.close()
    this.#key = key
    return (this.current = await Engine.start({ concurrency, ui: false }))
  }
}
