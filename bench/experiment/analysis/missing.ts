import { mean } from '../../stats/index.js'
import { isMeasured, type TrialRecord } from '../record.js'
import { readAll, type ArmRecords, type Reading } from './arm.js'
import type { Rule, TaskPair } from './effect.js'

export interface Question {
  baseline: ArmRecords
  candidate: ArmRecords
  metric: string
  rule: Rule
  read: Reading
}

/** One arm's trials of one task. */
interface Side {
  values: number[]
  /** Trials that ran and have no value. */
  missing: number
}

interface Row {
  task: string
  a: Side
  b: Side
  /** What the values are relative to: the task's mean for a ratio, since tasks differ in size, and otherwise 1. */
  unit: number
}

interface Filling {
  against: 'baseline' | 'candidate'
  /** A task that only the baseline ran counts as missing from the candidate. */
  absentTasks?: boolean
}

/**
 * The task means with every missing value counted against one arm: its own become the worst value, and its rival's the
 * best. Those are 0 and 1 for a rate, and otherwise the extremes that the run saw. Undefined when nothing is missing.
 */
export function pairsAtWorst(question: Question, { against, absentTasks = false }: Filling): TaskPair[] | undefined {
  if (isComplete(question)) return undefined
  const rows = rowsOf(question, absentTasks)
  if (!rows.some(({ a, b }) => a.missing + b.missing > 0)) return undefined
  const seen = rows.flatMap(({ a, b, unit }) => [...a.values, ...b.values].map((value) => value / unit))
  const range = (question.rule.scale === 'rate' ? [0, 1, ...seen] : seen).toSorted((x, y) => x - y)
  const [lowest = 0, highest = 0] = [range[0], range.at(-1)]
  const candidateLow = (against === 'candidate') === (question.rule.better === 'higher')
  const filled = ({ values, missing }: Side, value: number): number =>
    mean([...values, ...Array.from({ length: missing }, () => value)])
  return rows.map(({ task, a, b, unit }) => ({
    task,
    a: filled(a, unit * (candidateLow ? highest : lowest)),
    b: filled(b, unit * (candidateLow ? lowest : highest)),
  }))
}

/** The usual case, which needs no rows. */
function isComplete({ baseline, candidate, read }: Question): boolean {
  return (
    [baseline, candidate].every(({ records }) => records.every((record) => read(record) !== null)) &&
    [...baseline.byTask.keys()].every((task) => candidate.byTask.get(task)?.length)
  )
}

function rowsOf({ baseline, candidate, read, rule }: Question, absentTasks: boolean): Row[] {
  const ran = (records: readonly TrialRecord[] = []): TrialRecord[] =>
    records.filter(({ status }) => status !== 'skipped')
  const sideOf = (records: readonly TrialRecord[]): Side => {
    const values = readAll(records, read)
    return { values, missing: records.length - values.length }
  }
  const typical = readAll([...baseline.records, ...candidate.records], read)
  return [...baseline.byTask].flatMap(([task, records]) => {
    const [ours, theirs] = [ran(records), ran(candidate.byTask.get(task))]
    if (ours.length === 0 || (theirs.length === 0 && !absentTasks)) return []
    const [a, b] = [sideOf(ours), theirs.length > 0 ? sideOf(theirs) : { values: [], missing: 1 }]
    const values = [...a.values, ...b.values]
    // A task that was measured, and has no value in either arm, is one that the metric does not apply to.
    if (values.length === 0 && [...ours, ...theirs].some(isMeasured)) return []
    const unit = rule.scale === 'ratio' ? mean(values.length > 0 ? values : typical) : 1
    return [{ task, a, b, unit: unit > 0 ? unit : 1 }]
  })
}
