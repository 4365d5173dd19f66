import { test, type TestContext } from 'vitest'
import type { Spending } from '../../model/index.js'
import { percent } from '../../text/index.js'
import { describeGate, type GateResult } from '../analysis/gates.js'
import type { SuiteSummary } from '../analysis/results.js'
import { formatEstimate, formatInterval, formatVerdict, labelled, metricLabel } from '../analysis/wording.js'
import { isMeasured, trialName, type Cell, type Status, type TrialRecord } from '../record.js'
import { panelTexts } from './panel.js'

/** What a trial's test tells the reporter. */
export interface TrialMeta extends Partial<Spending> {
  status: Status
  /** The test failed only to show a miss in red. */
  shownRed?: boolean
}

declare module 'vitest' {
  interface TaskMeta {
    /** Marks a trial's test before it runs. */
    intentbenchTrial?: boolean
    intentbench?: TrialMeta
  }
}

export interface Display {
  /** Annotate for the vitest UI, which costs time that a headless run need not spend. */
  ui: boolean
  /** Where the attachments are. */
  folder: string | undefined
}

// A retried trial would keep its luckiest attempt, and the trial keeps its own clock.
const trialOptions = { concurrent: true, retry: 0, repeats: 0, timeout: 0, meta: { intentbenchTrial: true } }

export function trialTest(cell: Cell, body: (context: TestContext) => Promise<void>): void {
  test(trialName(cell), trialOptions, body)
}

/** Tells which trials beside this test vitest's filters have left to run. */
export function selectedBeside({ task }: TestContext): (cell: Cell) => boolean {
  const names = new Set(task.suite?.tasks.filter(({ mode }) => mode === 'run').map(({ name }) => name))
  return (cell) => names.has(trialName(cell))
}

/** Ends a trial's test. A miss is a measurement, so its test passes; missing data is a skip. */
export async function showRecord(record: TrialRecord, context: TestContext, { ui, folder }: Display): Promise<void> {
  const meta: TrialMeta = { status: record.status, ...record.bill }
  context.task.meta.intentbench = meta
  if (ui) await annotateForUi(record, context, folder)
  if (!isMeasured(record)) context.skip(`${record.status}: ${record.reason ?? 'no reason given'}`)
  if (record.status === 'passed') return
  await context.annotate(record.reason ?? 'miss', 'miss')
  if (!ui) return
  meta.shownRed = true
  throw withoutStack(`${record.mock ? 'MOCK miss' : 'Miss'}: ${record.reason ?? 'the score did not pass'}`)
}

export function assertGate(gate: GateResult): void {
  if (gate.outcome !== 'passed') throw withoutStack(describeGate(gate))
}

/** The stack of a measurement would point into the harness, which tells a reader nothing. */
export function withoutStack(message: string): Error {
  return Object.assign(new Error(message), { stack: message })
}

async function annotateForUi(
  record: TrialRecord,
  { annotate, task }: TestContext,
  folder: string | undefined,
): Promise<void> {
  const metrics = Object.entries(record.metrics).map(
    ([name, value]) => `${name}: ${value === null ? 'unavailable' : +value.toPrecision(6)}`,
  )
  await annotate([`${record.mock ? 'MOCK ' : ''}${record.status}`, ...metrics].join(' · '), 'metrics')
  // The UI runs an annotation's lines together, and offers an attachment only as a download. It shows meta as it is.
  Object.assign(task.meta, panelTexts(record, folder))
}

/** A suite's name in the UI's list, where every trial of it is then under the label. */
export function nameInUi(name: string, label: string): string {
  return label === '' ? name : `${name} (${label})`
}

/** The verdict of a suite that has just run, a line for each arm and comparison. */
export function verdictLines(suite: SuiteSummary): string[] {
  const rates = suite.armOrder.map((arm) => `${arm} passes ${percent(suite.arms[arm]?.passRate ?? null)}`)
  const pairs = suite.comparisons
    .filter(
      ({ metric, estimate }) => metric === 'passed' || (['costUsd', 'tokens'].includes(metric) && estimate !== null),
    )
    .map((pair) => {
      const figures = `${formatEstimate(pair)}, 95% interval ${formatInterval(pair)}`
      const verdict = [formatVerdict(pair), pair.reason].filter(Boolean).join(', because ')
      return `${pair.candidate} against ${pair.baseline}, ${metricLabel(suite, pair.metric)}: ${verdict} (${figures})`
    })
  const partial = suite.neverRan > 0 ? 'PARTIAL: ' : ''
  return [...pairs, rates.join(', ')].map((line) => labelled(suite.provenance, `${partial}${line}.`))
}
