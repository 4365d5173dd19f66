import { dueBeforeNextLook, readJournal, type TrialGroup } from '../experiment/index.js'
import type { Executor, Work } from './executor.js'

/** Gives any executor the work up to the next look of `--stop-early`, and more only if the journal then calls for it. */
export function withLooks(executor: Executor): Executor {
  return async (work) => {
    if (!work.plans.some(({ stopEarly }) => stopEarly)) return executor(work)
    const pending = new Set(work.groups)
    let groups = takeDue(pending, work)
    let result = await executor({ ...work, groups })
    while (!result.halt && result.stopReason === undefined && !work.signal.aborted) {
      groups = takeDue(pending, work)
      if (groups.length === 0) break
      const next = await executor({ ...work, groups, settings: { ...work.settings, spent: result.spent } })
      result = { ...next, failures: [...result.failures, ...next.failures] }
    }
    return result
  }
}

function takeDue(pending: Set<TrialGroup>, { settings }: Work): TrialGroup[] {
  const due = dueBeforeNextLook([...pending], readJournal(settings.out))
  for (const group of due) pending.delete(group)
  return due
}
