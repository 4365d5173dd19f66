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
    const pair = ours.concat(theirs)
    if (differ(pair, ({ mock }) => mock)) return `task ${task} mixes mock with live records`
    if (differ(pair, ({ hashes }) => hashes?.task)) return `the content of task ${task} differs between its trials`
    if (differ(pair, ({ hashes }) => hashes?.scorer))
      return `the source of score() differs between the trials of task ${task}`
    for (const name of ['isolation', ...conditionNames(pair)]) {
      const read = (record: TrialRecord): unknown => conditionOf(record, name)
      if (!differ(pair, read)) continue
      const stored = pair.map(read).filter((value) => value !== undefined)
      // An older record may hold a secret where a newer one has its hash.
      const values = [...new Set(stored.map((value) => (typeof value === 'string' ? withoutSecret(value) : value)))]
      if (values.length > 1)
        return `the trials of task ${task} differ in ${name} (${values.map(canonicalJson).join(' and ')})`
    }
  }
  return undefined
}

function conditionNames(records: readonly TrialRecord[]): string[] {
  const names = new Set<string>()
  for (const { conditions } of records) for (const name in conditions) names.add(name)
  return [...names].toSorted(compareText)
}

function conditionOf({ conditions, isolation }: TrialRecord, name: string): unknown {
  if (name === 'isolation') return isolation
  return conditions?.[name] === NOT_APPLIED ? undefined : conditions && (conditions[name] ?? null)
}

function differ(records: readonly TrialRecord[], read: (record: TrialRecord) => unknown): boolean {
  let first: unknown
  return records.some((record) => {
    const value = read(record)
    if (first === undefined) first = value
    return value !== undefined && value !== first
  })
}
