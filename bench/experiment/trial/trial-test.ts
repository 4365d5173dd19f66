import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { test, type TestContext } from 'vitest'
import { describeGate, type GateResult } from '../analysis/gates.js'
import type { Spending } from '../define/definition.js'
import { isMeasured, type Cell, type Status, type TrialRecord } from '../record.js'
import { findAttachment } from '../store/attachments.js'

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

export function trialTest({ task, arm, repeat }: Cell, body: (context: TestContext) => Promise<void>): void {
  test(`${task} · ${arm} · repeat ${repeat}`, trialOptions, body)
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
  { annotate }: TestContext,
  folder: string | undefined,
): Promise<void> {
  const metrics = Object.entries(record.metrics).map(
    ([name, value]) => `${name}: ${value === null ? 'unavailable' : +value.toPrecision(6)}`,
  )
  await annotate([`${record.mock ? 'MOCK ' : ''}${record.status}`, ...metrics].join(' · '), 'metrics')
  for (const path of record.attachments ?? []) {
    const file = folder === undefined ? undefined : findAttachment(folder, path)
    if (file === undefined) continue
    const contentType = path.endsWith('.json') ? 'application/json' : 'text/plain'
    await annotate(basename(path), 'attachment', {
      body: readFileSync(file, 'utf8'),
      bodyEncoding: 'utf-8',
      contentType,
    })
  }
}
