import { canonicalJson, compareText } from '../../text/index.js'
import { NOT_APPLIED, withoutSecret } from '../define/conditions.js'
import { isMeasured, type TrialRecord } from '../record.js'
import { countStatuses, erroredShare, type ArmRecords } from './arm.js'

const MOST_ERRORED = 0.1

export function tooManyErrored(...arms: ArmRecords[]): string | undefined {
  for (const { name, records } of arms) {
    const counts = countStatuses(records)
    if (erroredShare(counts) > MOST_ERRORED) {
      return `${counts.errored} of ${counts.trials - counts.skipped} trials of ${name} errored, which is over 10%`
    }
  }
  return undefined
}

/** What differs within a pair besides the arms themselves, if anything. A record that does not say cannot differ. */
export function confound(baseline: ArmRecords, candidate: ArmRecords): string | undefined {
  for (const [task, records] of baseline.byTask) {
    const ours = records.filter(isMeasured)
    const theirs = candidate.byTask.get(task)?.filter(isMeasured) ?? []
    if (ours.length === 0 || theirs.length === 0) continue
    const pair = [...ours, ...theirs]
    if (valuesOf(pair, ({ mock }) => mock).length > 1) return `task ${task} mixes mock with live records`
    if (valuesOf(pair, ({ hashes }) => hashes?.task).length > 1)
      return `the content of task ${task} differs between its trials`
    if (valuesOf(pair, ({ hashes }) => hashes?.scorer).length > 1)
      return `the source of score() differs between the trials of task ${task}`
    const names = new Set(pair.flatMap(({ conditions }) => Object.keys(conditions ?? {})))
    for (const name of ['isolation', ...[...names].toSorted(compareText)]) {
      const stored = valuesOf(pair, (record) => (name === 'isolation' ? record.isolation : conditionOf(record, name)))
      if (stored.length < 2) continue
      // An older record may hold a secret where a newer one has its hash.
      const values = [...new Set(stored.map((value) => (typeof value === 'string' ? withoutSecret(value) : value)))]
      if (values.length > 1)
        return `the trials of task ${task} differ in ${name} (${values.map(canonicalJson).join(' and ')})`
    }
  }
  return undefined
}

function conditionOf({ conditions }: TrialRecord, name: string): unknown {
  return conditions?.[name] === NOT_APPLIED ? undefined : conditions && (conditions[name] ?? null)
}

function valuesOf(records: readonly TrialRecord[], read: (record: TrialRecord) => unknown): unknown[] {
  return [...new Set(records.map(read))].filter((value) => value !== undefined)
}
