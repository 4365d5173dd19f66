import { dollars, escapeMarkdown, groupBy, markdownTable, plain } from '../bench/text/index.js'
import type { Results, SuiteSummary, TrialRecord } from '../bench/experiment/index.js'
import { fewersTable } from '../bench/intent/index.js'
import {
  cautions,
  labelled,
  mockLabel,
  powerSentences,
  suiteNotes,
  suitesInOrder,
  verdictSentences,
} from './sentences.js'
import { armTable, comparisonTable, disagreement, missingTable, taskTable, type Table } from './tables.js'

const MOST_TASK_ROWS = 200

/** `results.md`. `sections` are the instruments' own, already Markdown. */
export function renderMarkdown(
  results: Results,
  records: readonly TrialRecord[],
  sections: readonly string[] = [],
): string {
  const suites = suitesInOrder(results)
  const bySuite = groupBy(records, ({ suite }) => suite)
  const { tokens, costUsd } = results.bill
  const bill = `The whole run, judges and retries included, used ${plain(tokens)} tokens; its cost is ${dollars(costUsd)}.`
  const blocks = [
    ...suites.flatMap(([name, suite]) => verdictSentences(name, suite, results)).map(escapeMarkdown),
    ...(suites.length === 0 ? ['Nothing was measured.'] : []),
    ...cautions(results).map((caution) => `> ${escapeMarkdown(caution)}`),
    ...suites.flatMap(([name, suite]) => suiteBlocks(name, suite, bySuite.get(name) ?? [])),
    ...sections.filter((section) => section !== ''),
    ...(tokens === null ? [] : [escapeMarkdown(labelled(results.provenance, bill))]),
  ]
  return `${blocks.map((block) => block.trimEnd()).join('\n\n')}\n`
}

function suiteBlocks(name: string, suite: SuiteSummary, records: readonly TrialRecord[]): string[] {
  const label = mockLabel(suite.provenance)
  const section = (title: string, table: Table | undefined): string[] =>
    table && table.rows.length > 0
      ? [`### ${title}${label && ` (${label})`}`, markdownTable(table.header, table.rows)]
      : []
  const crowded = suite.tasks.length > MOST_TASK_ROWS
  const shown = crowded
    ? suite.tasks.toSorted((a, b) => disagreement(b) - disagreement(a)).slice(0, MOST_TASK_ROWS)
    : suite.tasks
  const notes = [...powerSentences(suite), ...suiteNotes(suite, records)]
  return [
    `## ${escapeMarkdown(name)}`,
    ...section('Per task', taskTable(suite, shown)),
    ...(crowded
      ? [
          `These are the ${MOST_TASK_ROWS} tasks on which the arms differ most; results.json has all ${suite.tasks.length}.`,
        ]
      : []),
    ...section('Aggregates', armTable(suite)),
    ...section('Paired comparisons', comparisonTable(suite)),
    ...section('The four "fewers"', fewersTable(suite)),
    ...section('Errored and skipped', missingTable(records)),
    ...(notes.length > 0 ? ['### Notes', notes.map((note) => `- ${escapeMarkdown(note)}`).join('\n')] : []),
  ]
}
