import type { Plan } from '../plan/plan.js'
import type { RunData } from '../store/journal.js'

/** The runs whose results chose these plans' tasks. A replay has the results of the run that it replays. */
export function choosersOf(plans: readonly Plan[]): string[] {
  const runs = new Set(plans.flatMap(({ chosenBy = [] }) => chosenBy))
  const replays = plans.flatMap(({ run, replayOf }) => (run && replayOf && runs.has(replayOf) ? run : []))
  return [...runs, ...replays]
}

/** Dropping the tasks that a run always passed or always failed inflates the effect in that run's own results. */
export function whyOwnChoice({ plans, records }: RunData): string | undefined {
  const choosers = new Set(choosersOf(plans))
  const own = records.find(({ run }) => run !== undefined && choosers.has(run))
  return own && `its tasks were chosen by its own results (those of run ${own.run}), which inflates any effect`
}
