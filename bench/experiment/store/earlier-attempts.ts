import { addSpending, type Spending } from '../../model/index.js'
import { recordKey, type TrialRecord } from '../record.js'

/**
 * Keeps a run's total whole when a trial ran more than once. `records` are in the order written. An errored record that a
 * later one follows is dropped, and what it spent beyond its saved replies, which the later one holds too, is billed there.
 */
export function withEarlierAttempts(records: readonly TrialRecord[]): TrialRecord[] {
  const waiting = new Map<string, { at: number; unsaved: Spending }>()
  const kept: (TrialRecord | undefined)[] = []
  for (const given of records) {
    // A skip is no attempt, and takes over no bill.
    if (given.status === 'skipped') {
      kept.push(given)
      continue
    }
    const key = recordKey(given)
    const earlier = waiting.get(key)
    const record = earlier ? billedAlso(given, earlier.unsaved) : given
    if (earlier) kept[earlier.at] = undefined
    if (record.unsaved) waiting.set(key, { at: kept.length, unsaved: record.unsaved })
    else waiting.delete(key)
    kept.push(record)
  }
  return kept.filter((record) => record !== undefined)
}

function billedAlso(record: TrialRecord, more: Spending): TrialRecord {
  const plus = (own: Spending | undefined): Spending => (own ? addSpending(own, more) : more)
  return { ...record, bill: plus(record.bill), ...(record.status === 'errored' && { unsaved: plus(record.unsaved) }) }
}
