import { inBatches, inStages, type Executor } from '../executor.js'
import type { LoadedSuites, VitestHost } from './host.js'

/**
 * vitest keeps every test of a file in memory, about 10 kB each, so a large plan runs in batches, each in a fresh worker.
 * A fresh worker loads and optimizes all code again, which takes as long as a few thousand quick trials.
 */
const TRIALS_PER_BATCH = 10_000

/** Runs trials on this machine, starting with the worker that has already loaded `files`. */
export function localExecutor(host: VitestHost, files: string[], first: LoadedSuites): Executor {
  let waiting: LoadedSuites | undefined = first
  return (work) => {
    const { ui, concurrency } = work.settings
    work.signal.addEventListener('abort', () => host.interrupt())
    const [head = [], ...rest] = inBatches(work, ui ? Infinity : Math.max(TRIALS_PER_BATCH, concurrency * 100))
    return inStages(work, [head, ...rest], async (groups, settings) => {
      const loaded = waiting ?? (await host.load(files, settings, { withPlans: false }))
      waiting = undefined
      if (work.signal.aborted) host.interrupt()
      return loaded.run({ settings, groups }, work.onTrial)
    })
  }
}
