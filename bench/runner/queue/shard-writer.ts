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
import type { ShardResult } from './messages.js'

/** Writes what workers send back into the run's folder. */
export class ShardWriter {
  readonly #folder: string
  readonly #journal: Journal
  readonly #replies: LineWriter

  constructor(folder: string) {
    this.#folder = folder
    this.#journal = new Journal(folder)
    this.#replies = new LineWriter(join(folder, runFiles.replies))
  }

  /** Takes one record for each trial that the shard was given, and no other. */
  take({ trials, replies }: ShardResult, groups: readonly TrialGroup[]): TrialRecord[] {
    const expected = new Set(groups.flatMap(cellsOf).map(cellKey))
    for (const reply of replies) this.#replies.append(reply)
    return trials.flatMap(({ record: sent, files }) => {
      if (!expected.delete(cellKey(sent))) return []
      const attachments = files.length > 0 ? writeAttachments(this.#folder, sent, new Map(files)) : undefined
      const record = { ...sent, attachments }
      this.#journal.append({ record })
      return [record]
    })
  }

  close(): void {
    this.#journal.close()
    this.#replies.close()
  }
}
