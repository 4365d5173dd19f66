import type { SuiteSummary, TrialRecord } from '../../bench/experiment/index.js'
import { groupBy } from '../../bench/text/index.js'
import { fewersTable, judgeBlocks } from '../../bench/intent/index.js'
import { mockLabel, powerSentences } from '../sentences.js'
import { armTable, comparisonTable, disagreement, missingTable, type Table } from '../tables.js'
import { costBlocks, forestBlocks } from './charts.js'
import { trialBlocks, type TrialContext } from './trial.js'
import type { Block, SuiteView, TaskView } from '../../bench/document/index.js'

/** The grid holds this many trials of a suite, so that the page opens at once whatever the run's size. */
const MOST_TRIALS = 20_000

export interface SuiteInput extends TrialContext {
  name: string
  records: readonly TrialRecord[]
  notes: string[]
  /** Characters of trial details that this suite may hold. */
  room: number
}

export function suiteView(input: SuiteInput): SuiteView {
  const { name, suite, records, section, notes } = input
  const plots = [...forestBlocks(suite), ...costBlocks(suite)]
  const tasks = taskViews(input)
  const fewers = fewersTable(suite)
  return {
    name,
    label: mockLabel(suite.provenance),
    arms: suite.armOrder,
    before: [
      ...[...powerSentences(suite), ...notes].map((text): Block => ({ kind: 'text', text })),
      { kind: 'columns', columns: plots.map((plot) => [plot]) },
      ...(section?.overview?.(records, suite) ?? []),
    ],
    tasks,
    tasksLeftOut: suite.tasks.length - tasks.length,
    after: [
      ...(fewers
        ? ([
            { kind: 'heading', text: 'The four "fewers"' },
            { kind: 'table', ...fewers },
          ] satisfies Block[])
        : []),
      ...judgeBlocks(records, suite),
      { kind: 'heading', text: 'All figures' },
      ...folded('Aggregates', armTable(suite)),
      ...folded('Paired comparisons', comparisonTable(suite)),
      ...folded('Errored and skipped', missingTable(records)),
    ],
  }
}

function folded(title: string, table: Table): Block[] {
  return table.rows.length > 0 ? [{ kind: 'fold', title, blocks: [{ kind: 'table', ...table }] }] : []
}

/** Tasks where the arms disagree come first, then those with misses; they get the room for details first too. */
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

function taskViews(input: SuiteInput): TaskView[] {
  const { suite, records, section } = input
  const byTask = groupBy(records, ({ task }) => task)
  const views: TaskView[] = []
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
    const view: TaskView = {
      id,
      intro: described && ifRoom(() => section?.task?.(described) ?? []),
      arms: suite.armOrder.map(() => []),
    }
    // Repeat by repeat, so that when the room ends every arm has lost alike.
    for (const record of own.toSorted((a, b) => a.repeat - b.repeat)) {
      const { repeat, status, arm } = record
      view.arms[suite.armOrder.indexOf(arm)]?.push({ repeat, status, blocks: ifRoom(() => trialBlocks(record, input)) })
    }
    views.push(view)
  }
  return views
}
