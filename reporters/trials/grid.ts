import type { Block, GridTask, TrialGrid } from '../../bench/document/index.js'
import type { SuiteSummary, TrialRecord } from '../../bench/experiment/index.js'
import { groupBy } from '../../bench/text/index.js'
import { disagreement } from '../tables.js'
import { trialBlocks, type TrialContext } from './trial.js'

/** The grid holds this many trials of a suite, so that the page opens at once whatever the run's size. */
const MOST_TRIALS = 20_000

interface GridInput extends TrialContext {
  id: string
  records: readonly TrialRecord[]
  /** Characters of trial details that this suite may hold. */
  room: number
}

/** Tasks where the arms disagree come first, then those with misses. Details are kept in this order until the room ends. */
function inReadingOrder({ tasks }: SuiteSummary): string[] {
  return tasks
    .map((task) => ({
      id: task.id,
      apart: disagreement(task),
      troubled: Number(Object.values(task.arms).some(({ failed, errored }) => failed + errored > 0)),
    }))
    .toSorted((a, b) => b.apart - a.apart || b.troubled - a.troubled)
    .map(({ id }) => id)
}

export function trialGrid(input: GridInput): TrialGrid {
  const { suite, records, instrument } = input
  const byTask = groupBy(records, ({ task }) => task)
  const tasks: GridTask[] = []
  let { room } = input
  let trials = 0
  const ifRoom = (make: () => Block[]): Block[] | undefined => {
    const blocks = room > 0 ? make() : undefined
    room -= JSON.stringify(blocks ?? '').length
    return blocks
  }
  for (const id of inReadingOrder(suite)) {
    const own = byTask.get(id) ?? []
    if (trials >= MOST_TRIALS) break
    trials += Math.max(1, own.length)
    const described = own.find(({ detail }) => detail)
    const row: GridTask = {
      id,
      intro: described && ifRoom(() => instrument.task?.(described) ?? []),
      arms: suite.armOrder.map(() => []),
    }
    // Repeat by repeat, so that every arm loses the same repeats when the room ends.
    for (const record of own.toSorted((a, b) => a.repeat - b.repeat)) {
      const { repeat, status, arm } = record
      row.arms[suite.armOrder.indexOf(arm)]?.push({ repeat, status, blocks: ifRoom(() => trialBlocks(record, input)) })
    }
    tasks.push(row)
  }
  return { section: input.id, arms: suite.armOrder, tasks, tasksLeftOut: suite.tasks.length - tasks.length }
}
