import { InputError } from '../../files/index.js'
import { canonicalJson, shellQuote } from '../../text/index.js'
import { planAdditions, planConflicts, planDifferences, sourceChanges, type Gains } from './plan-changes.js'
import type { Plan } from './plan.js'
import { isMeasured, type TrialRecord } from '../record.js'
import type { RunData } from '../store/journal.js'

/** The plans with which an earlier run goes on. Throws, naming each difference, when it cannot. */
export function continuePlans(earlier: RunData, fresh: readonly Plan[], folder: string): Plan[] {
  const plans = fresh.map((plan) => withRaisedRepeats(plan, earlier.plans))
  const conflicts = conflictsWith(earlier.plans, plans)
  if (conflicts.length > 0) {
    const command = earlier.plans[0]?.command
    throw new InputError(
      [
        `${folder}: cannot resume, because this is no longer the same experiment:`,
        ...conflicts.map((conflict) => `  ${conflict}`),
        `Undo that, or start again with --fresh, which moves the earlier run aside.`,
        ...(command ? [`It was started with: ${['intentbench', 'run', ...command].map(shellQuote).join(' ')}`] : []),
      ].join('\n'),
    )
  }
  return plans.map((plan) => {
    const before = earlier.plans.find(({ suite }) => suite === plan.suite)
    const seen = earlier.records.some((record) => record.suite === plan.suite && isMeasured(record))
    const extended = before && (before.extended || (seen && planAdditions(before, plan).length > 0))
    // The same tasks are still the earlier choice, whatever has been tagged since.
    const chosenBy = before?.tasks.length === plan.tasks.length ? before.chosenBy : plan.chosenBy
    return { ...plan, ...(extended && { extended }), ...(plan.chosenBy !== chosenBy && { chosenBy }) }
  })
}

/**
 * The records of trials that need not run again. A skip stands only while today's plan still declares it: a missing
 * program may have been installed since, and a task that failed its proof may now hold.
 */
export function finishedRecords(earlier: RunData | undefined, fresh: readonly Plan[]): TrialRecord[] {
  const skippedIn = ({ tasks }: Plan): Set<string> => new Set(tasks.flatMap(({ id, skip }) => (skip ? id : [])))
  const skipped = new Map(fresh.map((plan) => [plan.suite, skippedIn(plan)]))
  const stands = (record: TrialRecord): boolean =>
    isMeasured(record) || (record.status === 'skipped' && skipped.get(record.suite)?.has(record.task) === true)
  return earlier?.records.filter(stands) ?? []
}

/** A resumed run keeps its repeats, unless the suite file now asks for more than it did. */
function withRaisedRepeats(plan: Plan, earlier: readonly Plan[]): Plan {
  const asked = earlier.find(({ suite }) => suite === plan.suite)?.suiteRepeats ?? Infinity
  const { repeats, suiteRepeats = 0 } = plan
  return suiteRepeats > asked ? { ...plan, repeats: Math.max(repeats, suiteRepeats) } : plan
}

function gainsOf(earlier: readonly Plan[], plans: readonly Plan[]): Gains {
  const some = (gained: (before: Plan, plan: Plan) => boolean): boolean =>
    earlier.some((before) => plans.some((plan) => plan.suite === before.suite && gained(before, plan)))
  return {
    tasks: some((before, plan) => plan.tasks.length > before.tasks.length),
    any: some((before, plan) => planAdditions(before, plan).length > 0),
  }
}

function conflictsWith(earlier: readonly Plan[], plans: readonly Plan[]): string[] {
  const added = earlier.length > 0 ? plans.filter((plan) => !earlier.some(({ suite }) => suite === plan.suite)) : []
  return [
    ...added.map(({ suite }) => `${suite}: it was not part of the run`),
    ...earlier.flatMap((before) => {
      const plan = plans.find(({ suite }) => suite === before.suite)
      return (plan ? conflictsIn(before, plan, gainsOf(earlier, plans)) : ['it is no longer selected']).map(
        (conflict) => `${before.suite}: ${conflict}`,
      )
    }),
  ]
}

function conflictsIn(before: Plan, plan: Plan, gains: Gains): string[] {
  if (canonicalJson(before.shard) !== canonicalJson(plan.shard)) return ['--shard changed']
  // Another list of tasks would deal the blocks out anew, and double some between shards.
  return plan.shard
    ? planDifferences(before, { ...plan, repeats: Math.min(plan.repeats, before.repeats) })
    : [...planConflicts(before, plan), ...sourceChanges(before, plan, gains)]
}
