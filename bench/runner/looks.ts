import { dueBeforeNextLook, readJournal, type TrialGroup } from '../experiment/index.js'
import { inStages, type Executor, type Work } from './executor.js'

/** Gives any executor the work up to the next look of `--stop-early`, and more only if the journal then calls for it. */
export function withLooks(executor: Executor): Executor {
  return (work) =>
    work.plans.some(({ stopEarly }) => stopEarly)
      ? inStages(work, upToEachLook(work), (groups, settings) => executor({ ...work, groups, settings }))
      : executor(work)
}

/** The first stage comes even when it is empty, since an executor may be waiting for it. */
function* upToEachLook({ groups, settings }: Work): Generator<TrialGroup[]> {
  const pending = new Set(groups)
  const due = (): TrialGroup[] => dueBeforeNextLook([...pending], readJournal(settings.out))
  let stage = due()
  do {
    yield stage
    for (const group of stage) pending.delete(group)
    stage = due()
  } while (stage.length > 0)
}
