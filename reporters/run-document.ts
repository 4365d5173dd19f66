import type { Block, Document, Statement, Table } from '../bench/document/index.js'
import {
  labelled,
  mockLabel,
  type InstrumentReport,
  type Results,
  type SuiteSummary,
  type TrialRecord,
} from '../bench/experiment/index.js'
import { dollars, plain } from '../bench/text/index.js'
import { armCards, comparisonTerms, runFacts, verdictTerms } from './about.js'
import { leadingPlots, otherPlots, toneOf } from './charts.js'
import { cautions, powerSentences, suiteNotes, verdictSentences } from './sentences.js'
import { armTable, comparisonTable, disagreement, missingTable, taskTable } from './tables.js'
import { whyBlocks } from './why.js'

const MOST_TASK_ROWS = 200

/** A suite, with all that its section is built from. */
export interface ReportedSuite {
  /** Its section's id in the document. */
  id: string
  name: string
  suite: SuiteSummary
  records: readonly TrialRecord[]
  /** Empty for a suite that belongs to no instrument. */
  instrument: InstrumentReport
}

/** All that results.md and report.html say. */
export function runDocument(
  results: Results,
  suites: readonly ReportedSuite[],
  records: readonly TrialRecord[],
): Document {
  const { tokens, costUsd } = results.bill
  const bill = `The whole run, judges and retries included, used ${plain(tokens)} tokens; its cost is ${dollars(costUsd)}.`
  const verdicts = suites.flatMap((suite) => verdictStatements(suite, results))
  return {
    title: 'intentbench report',
    stamps: stampsOf(results),
    facts: runFacts(results, records, mockLabel(results.provenance)),
    opening: [
      ...(verdicts.length > 0 ? verdicts : [{ text: 'Nothing was measured.', tone: 'neutral' } as const]),
      ...cautions(results).map((text): Statement => ({ text, tone: 'caution' })),
    ],
    blocks: [
      ...suites.map(suiteSection),
      ...instrumentsIn(suites).flatMap(({ acrossSuites }) => acrossSuites?.(records) ?? []),
      ...(tokens === null ? [] : [{ kind: 'text', text: labelled(results.provenance, bill) } as const]),
    ],
  }
}

export function instrumentsIn(suites: readonly ReportedSuite[]): InstrumentReport[] {
  return [...new Set(suites.map(({ instrument }) => instrument))]
}

function stampsOf({ provenance, partial }: Results): string[] {
  const mock = mockLabel(provenance)
  return [
    mock === 'MOCK' ? 'MOCK: no real model was measured' : mock,
    partial && 'PARTIAL',
    provenance.replayed > 0 && 'REPLAYED',
  ].flatMap((stamp) => stamp || [])
}

function verdictStatements({ id, name, suite }: ReportedSuite, results: Results): Statement[] {
  const pairs = suite.comparisons.filter(({ metric }) => metric === 'passed')
  return verdictSentences(name, suite, results).map((text, index) => {
    const verdict = pairs[index]?.verdict
    return { text, section: id, tone: verdict === 'withheld' ? verdict : toneOf(verdict) }
  })
}

function suiteSection({ id, name, suite, records, instrument }: ReportedSuite): Block {
  const notes = [...powerSentences(suite), ...suiteNotes(suite, instrument.notes?.(records) ?? [])]
  const blocks: Block[] = [
    armCards(suite),
    ...leadingPlots(suite),
    ...verdictTerms(suite),
    ...headed('What the trials show', whyBlocks(name, suite, records)),
    ...headed('How far to trust it', notes.length > 0 ? [{ kind: 'list', items: notes }] : []),
    ...(instrument.overview?.(records, suite) ?? []),
    { kind: 'grid' },
    { kind: 'heading', pageOnly: true, text: 'All figures' },
    ...perTask(suite),
    ...folded('Aggregates', armTable(suite)),
    ...folded('Paired comparisons', comparisonTable(suite), comparisonTerms),
    ...otherPlots(suite),
    ...folded('Errored and skipped', missingTable(records)),
    ...(instrument.appendix?.(records, suite) ?? []),
  ]
  return { kind: 'section', id, title: name, label: mockLabel(suite.provenance), blocks }
}

function headed(text: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: 'heading', pageOnly: true, text }, ...blocks] : []
}

function perTask(suite: SuiteSummary): Block[] {
  const { tasks } = suite
  if (tasks.length <= MOST_TASK_ROWS) return folded('Per task', taskTable(suite, tasks))
  const shown = tasks.toSorted((a, b) => disagreement(b) - disagreement(a)).slice(0, MOST_TASK_ROWS)
  const text = `These are the ${MOST_TASK_ROWS} tasks on which the arms differ most; results.json has all ${tasks.length}.`
  return folded('Per task', taskTable(suite, shown), { kind: 'text', text })
}

function folded(title: string, table: Table, ...after: Block[]): Block[] {
  return table.rows.length > 0 ? [{ kind: 'fold', title, blocks: [{ kind: 'table', ...table }, ...after] }] : []
}
