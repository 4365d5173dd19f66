import type { TrialGroup, Plan, Settings, TrialMeta } from '../experiment/index.js'
import type { BatchEnd, Engine, LoadedSuites } from './vitest/engine.js'
import type { Order } from './vitest/protocol.js'

/** vitest keeps every test of a file in memory, so a large plan runs in pieces, each in a fresh worker. */
const TRIALS_PER_BATCH = 5000

/** The trials that a run still has to do, and all that is needed to do them. */
export interface Work {
  files: string[]
  plans: Plan[]
  blocks: TrialGroup[]
  settings: Settings & { out: string }
  signal: AbortSignal
  onTrial: (meta: TrialMeta) => void
}

/** Cuts blocks into pieces of about `trials` trials, never through a block. */
export function inPieces({ blocks, plans }: Pick<Work, 'blocks' | 'plans'>, trials: number): Order['blocks'][] {
  const hashes = new Map(plans.map(({ suite, tasks }) => [suite, new Map(tasks.map(({ id, hash }) => [id, hash]))]))
  const pieces: Order['blocks'][] = []
  let room = 0
  for (const block of blocks) {
    if (room <= 0) {
      pieces.push([])
      room = trials
    }
    pieces.at(-1)?.push({ ...block, hash: hashes.get(block.suite)?.get(block.task) })
    room -= block.arms.length
  }
  return pieces
}

/** Runs the work on this machine, starting with the worker that has already loaded the suites. */
export async function runInBatches(engine: Engine, first: LoadedSuites, work: Work): Promise<BatchEnd> {
  const { files, settings, signal, onTrial } = work
  signal.addEventListener('abort', () => engine.interrupt())
  const [head = [], ...rest] = inPieces(
    work,
    settings.ui ? Infinity : Math.max(TRIALS_PER_BATCH, settings.concurrency * 100),
  )
  let end = await first.run({ settings, blocks: head }, onTrial)
  for (const blocks of rest) {
    if (end.halt || end.stopReason !== undefined || signal.aborted) break
    const loaded = await engine.load(files, settings, { withPlans: false })
    const next = await loaded.run({ settings: { ...settings, spent: end.spent }, blocks }, onTrial)
    end = { ...next, failures: [...end.failures, ...next.failures] }
  }
  return end
}
