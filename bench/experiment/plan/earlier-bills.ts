import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Spending } from '../../model/index.js'
import { sum } from '../../stats/index.js'
import { groupBy } from '../../text/index.js'
import { isMeasured, type TrialRecord } from '../record.js'
import { runFiles } from '../store/files.js'
import type { RunData } from '../store/journal.js'
import { readRun } from '../store/read-runs.js'
import type { Plan } from './plan.js'

const MOST_RUNS = 10

type Arm = Plan['arms'][number]

/** What one trial of a task used before. Undefined for an arm of which nothing is known. */
export type EarlierBills = (plan: Plan, arm: Arm) => ((task: string) => Spending) | undefined

/** Looks in a folder's run, and then in those that were moved aside, newest first. Each is read only if it is needed. */
export function billsIn(folder: string | undefined): EarlierBills {
  const paths = folder === undefined ? [] : [folder, ...movedAside(folder)].slice(0, MOST_RUNS)
  const runs: RunData[] = []
  return (plan, arm) => {
    for (const [index, path] of paths.entries()) {
      const billOf = billsOf((runs[index] ??= readOrEmpty(path)))(plan, arm)
      if (billOf) return billOf
    }
    return undefined
  }
}

export function billsOf(run: RunData): EarlierBills {
  return (plan, arm) => {
    const records = recordsLike(plan, arm, run)
    if (records.length === 0) return undefined
    const byTask = new Map([...groupBy(records, ({ task }) => task)].map(([task, own]) => [task, meanBill(own)]))
    const overall = meanBill(records)
    return (task) => byTask.get(task) ?? overall
  }
}

function movedAside(folder: string): string[] {
  const earlier = join(folder, runFiles.earlier)
  const names = existsSync(`${earlier}/`) ? readdirSync(earlier) : []
  return names
    .toSorted()
    .toReversed()
    .map((name) => join(earlier, name))
}

/** A forecast is no reason to refuse a run. */
function readOrEmpty(path: string): RunData {
  try {
    return readRun(path)
  } catch {
    return { plans: [], records: [] }
  }
}

/** The arm's own records, if it had this model and agent. Else those of any arm with this model and agent. */
function recordsLike({ suite }: Plan, arm: Arm, { plans, records }: RunData): TrialRecord[] {
  const agent = arm.fingerprint?.['agent']
  const alike = plans
    .flatMap((plan) => (plan.suite === suite ? plan.arms : []))
    .filter(({ model, fingerprint }) => model === arm.model && fingerprint?.['agent'] === agent)
    .map(({ name }) => name)
  const billed = records.filter(
    (record) =>
      record.suite === suite &&
      alike.includes(record.arm) &&
      isMeasured(record) &&
      !record.mock &&
      (record.bill ? record.bill.tokens !== null : !arm.external),
  )
  const own = billed.filter((record) => record.arm === arm.name)
  return own.length > 0 || agent === undefined ? own : billed
}

function meanBill(records: readonly TrialRecord[]): Spending {
  const mean = (unit: keyof Spending): number | null => {
    const known = records.flatMap(({ bill }) => (bill ? (bill[unit] ?? []) : 0))
    return known.length > 0 ? sum(known) / known.length : null
  }
  return { tokens: mean('tokens'), costUsd: mean('costUsd') }
}
