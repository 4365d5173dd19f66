import type { Plan, Settings, TrialGroup, TrialMeta } from '../experiment/index.js'
import type { Batch, BatchResult } from './vitest/protocol.js'

/**
 * Where trials run: in this process (vitest/) or on workers (queue/). An executor starts whole groups, in order, within
 * the budget, and journals each record in `settings.out`. Planning and reports are not its business.
 */
export type Executor = (work: Work) => Promise<WorkResult>

/** The trials that a run still has to do, and all that is needed to do them. */
export interface Work {
  plans: Plan[]
  groups: TrialGroup[]
  settings: Settings & { out: string }
  signal: AbortSignal
  onTrial: (meta: TrialMeta) => void
}

export interface WorkResult extends BatchResult {
  /** Tests that failed for another reason than a miss, and errors that no test caught. */
  failures: string[]
}

/** Runs the work in stages, on one budget, until one of them stops the run. */
export async function inStages<Stage>(
  work: Work,
  stages: Iterable<Stage>,
  run: (stage: Stage, settings: Work['settings']) => Promise<WorkResult>,
): Promise<WorkResult> {
  let result: WorkResult = { spent: work.settings.spent, failures: [] }
  for (const stage of stages) {
    const next = await run(stage, { ...work.settings, spent: result.spent })
    result = { ...next, failures: [...result.failures, ...next.failures] }
    if (result.halt || result.stopReason !== undefined || work.signal.aborted) break
  }
  return result
}

/** Cuts the work into batches of about `trials` trials, never through a group. */
export function inBatches({ groups, plans }: Work, trials: number): Batch['groups'][] {
  const hashes = new Map(plans.map(({ suite, tasks }) => [suite, new Map(tasks.map(({ id, hash }) => [id, hash]))]))
  const batches: Batch['groups'][] = []
  let room = 0
  for (const group of groups) {
    if (room <= 0) {
      batches.push([])
      room = trials
    }
    batches.at(-1)?.push({ ...group, hash: hashes.get(group.suite)?.get(group.task) })
    room -= group.arms.length
  }
  return batches
}
