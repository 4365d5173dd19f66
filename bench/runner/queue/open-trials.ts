import { cellKey, spentOn, type TrialRecord } from '../../experiment/index.js'
import { addSpending, type Amount } from '../../model/index.js'

/** What workers have reported of trials whose shard has not come back. A killed worker's shard has two attempts. */
export class OpenTrials {
  /** By trial, and then by attempt. */
  readonly #heard = new Map<string, Map<string, TrialRecord>>()
  readonly #settled = new Set<string>()

  /** Returns how much more this attempt has now spent on the trial. */
  hear(attempt: string, record: TrialRecord): Amount {
    // A report may come after its shard's result, which has counted it.
    if (this.#settled.has(attempt)) return spentOn([])
    const attempts = this.#heard.get(cellKey(record)) ?? new Map<string, TrialRecord>()
    const earlier = attempts.get(attempt)
    const [before, now] = [spentOn(earlier ? [earlier] : []), spentOn([record])]
    this.#heard.set(cellKey(record), attempts.set(attempt, record))
    return { tokens: Math.max(0, now.tokens - before.tokens), costUsd: Math.max(0, now.costUsd - before.costUsd) }
  }

  /** The record for the case that none of the trial's open attempts ends. Their replies are lost, so all is unsaved. */
  lost(trial: string): TrialRecord | undefined {
    const records = [...(this.#heard.get(trial)?.values() ?? [])]
    const last = records.at(-1)
    const bill = records.flatMap((record) => record.bill ?? []).reduce(addSpending, spentOn([]))
    return last && { ...last, bill, unsaved: bill, budgeted: spentOn(records) }
  }

  /** Takes a trial's real record. Returns what it adds to the reports, and the record of the other attempts, if any. */
  end(attempt: string, record: TrialRecord): { more: Amount; lost: TrialRecord | undefined } {
    const more = this.hear(attempt, record)
    this.#heard.get(cellKey(record))?.delete(attempt)
    const lost = this.lost(cellKey(record))
    this.#heard.delete(cellKey(record))
    return { more, lost }
  }

  settle(attempt: string): void {
    this.#settled.add(attempt)
  }
}
