import { plainText, textBlock, type Block, type GridTask, type TrialGrid } from '../../bench/document/index.js'
import { missWords, type SuiteSummary, type TrialRecord } from '../../bench/experiment/index.js'
import { groupBy } from '../../bench/text/index.js'
import { disagreement } from '../tables.js'
import { trialBlocks, type TrialContext } from './trial.js'

/** The grid holds this many trials of a suite, so that the page opens at once whatever the run's size. */
const MOST_TRIALS = 20_000
/** The search reads this many characters of a request or a reason. */
const LONGEST_SEARCHED = 2000

interface GridInput extends TrialContext {
  id: string
  name: string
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
  const { suite, name, records, instrument, plans } = input
  const planned = new Map(
    plans.flatMap((plan) => (plan.suite === name ? plan.tasks : [])).map(({ id, text }) => [id, text]),
  )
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
    const intro = (described && instrument.task?.(described)) ?? textBlock('Task', planned.get(id))
    const [request] = intro
    const row: GridTask = {
      id,
      request: request?.kind === 'text' ? plainText(request.text).slice(0, LONGEST_SEARCHED) : undefined,
      reasons: [...new Set(own.flatMap(({ reason }) => reason?.slice(0, LONGEST_SEARCHED) ?? []))],
      intro: ifRoom(() => intro),
      arms: suite.armOrder.map(() => []),
    }
    // Repeat by repeat, so that every arm loses the same repeats when the room ends.
    for (const record of own.toSorted((a, b) => a.repeat - b.repeat)) {
      const { repeat, status, miss, arm } = record
      row.arms[suite.armOrder.indexOf(arm)]?.push({
        repeat,
        status,
        miss,
        blocks: ifRoom(() => trialBlocks(record, input)),
      })
    }
    tasks.push(row)
  }
  return {
    section: input.id,
    suite: name,
    arms: suite.armOrder,
    misses: missWords,
    tasks,
    tasksLeftOut: suite.tasks.length - tasks.length,
  }
}
