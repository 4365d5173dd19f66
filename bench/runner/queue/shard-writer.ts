import { join } from 'node:path'
import {
  cellKey,
  cellsOf,
  Journal,
  LineWriter,
  runFiles,
  writeAttachments,
  type TrialGroup,
  type TrialRecord,
} from '../../experiment/index.js'
import type { Amount } from '../../model/index.js'
import type { ShardResult, SpendingReport } from './messages.js'
import { OpenTrials } from './open-trials.js'

/** Writes what workers send back into the run's folder. */
export class ShardWriter {
  readonly #folder: string
  readonly #journal: Journal
  readonly #replies: LineWriter
  readonly #open = new OpenTrials()
  readonly #ended = new Set<string>()

  constructor(folder: string) {
    this.#folder = folder
    this.#journal = new Journal(folder)
    this.#replies = new LineWriter(join(folder, runFiles.replies))
  }

  /** Journals what a trial has spent so far. Returns how much of that is news. */
  hear({ attempt, unfinished: record }: SpendingReport): Amount {
    const more = this.#open.hear(attempt, record)
    const unfinished = this.#ended.has(cellKey(record)) ? undefined : this.#open.lost(cellKey(record))
    if (unfinished) this.#journal.append({ unfinished })
    return more
  }

  /** Takes one record for each trial that the shard was given, and no other, with the spending that was not yet heard of. */
  take(
    { trials, replies, attempt }: ShardResult,
    groups: readonly TrialGroup[],
  ): { record: TrialRecord; more: Amount }[] {
    const expected = new Set(groups.flatMap(cellsOf).map(cellKey))
    for (const reply of replies) this.#replies.append(reply)
    const taken = trials.flatMap(({ record: sent, files }) => {
      if (!expected.delete(cellKey(sent))) return []
      const attachments = files.length > 0 ? writeAttachments(this.#folder, sent, new Map(files)) : undefined
      const record = { ...sent, attachments }
      const { more, lost } = this.#open.end(attempt, record)
      if (lost) this.#journal.append({ record: lost })
      this.#journal.append({ record })
      this.#ended.add(cellKey(record))
      return [{ record, more }]
    })
    this.#open.settle(attempt)
    return taken
  }

  close(): void {
    this.#journal.close()
    this.#replies.close()
  }
}
