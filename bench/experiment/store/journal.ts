import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '../../files/index.js'
import { planSchema, type Plan } from '../plan/plan.js'
import { recordSchema, SCHEMA_VERSION, versionSchema, type TrialRecord } from '../record.js'
import { runFiles } from './files.js'
import { LineWriter, wholeLines } from './lines.js'

/** Plans and records: all that any figure is made from. */
export interface RunData {
  plans: Plan[]
  records: TrialRecord[]
}

const lineSchema = z.object({
  schemaVersion: versionSchema,
  plans: z.array(planSchema).default([]),
  record: recordSchema.optional(),
})

export class Journal {
  readonly #writer: LineWriter

  constructor(folder: string) {
    this.#writer = new LineWriter(join(folder, runFiles.journal))
  }

  append(entry: { plans: readonly Plan[] } | { record: TrialRecord }): void {
    this.#writer.append({ schemaVersion: SCHEMA_VERSION, ...entry })
  }

  close(): void {
    this.#writer.close()
  }
}

/** Every record in the order written, superseded ones too, and each suite's latest plan. */
export function readJournal(folder: string): RunData {
  const path = join(folder, runFiles.journal)
  const plans = new Map<string, Plan>()
  const records: TrialRecord[] = []
  for (const { text, number } of wholeLines(path)) {
    const { plans: planned, record } = parseJson(text, lineSchema, path, number)
    for (const plan of planned) plans.set(plan.suite, plan)
    if (record) records.push(record)
  }
  return { plans: [...plans.values()], records }
}
