import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, notOurs, storing } from '../../files/index.js'
import { count } from '../../text/index.js'
import { plansGoingOn } from '../analysis/stopping.js'
import { isMeasured } from '../record.js'
import type { Plan } from '../plan/plan.js'
import { blocksWithout, countTrials } from '../plan/schedule.js'
import { renderedFiles, runFiles } from './files.js'
import { Journal, readJournal, UNFINISHED, type RunData } from './journal.js'
import { mendLastLine } from './lines.js'
import { filesInTheWay, moveAttachments, requireOwnRunFiles, runAttachments } from './ownership.js'
import { holdsRun, readRun } from './read-runs.js'

/** Sorts by time, and is safe as a file name and as a queue's job id. */
export function newRunId(): string {
  return `${new Date().toISOString().replace(/[-:]|\..*/g, '')}-${randomBytes(3).toString('hex')}`
}

/** All that a folder's run has done, superseded records included. */
export function readProgress(folder: string): RunData | undefined {
  if (existsSync(join(folder, runFiles.journal))) return readJournal(folder)
  return holdsRun(folder) ? readRun(folder) : undefined
}

/** Refuses to start over a run that has work worth resuming. */
export function requireFinished(folder: string, shown = folder): void {
  requireOwnRunFiles(shown)
  if (!existsSync(join(folder, runFiles.journal))) return
  const { plans, records } = readJournal(folder)
  const ended = records.filter(({ reason }) => reason !== UNFINISHED)
  const left = countTrials(blocksWithout(ended, plansGoingOn({ plans, records: ended })))
  if (left === 0 || !(records.some(isMeasured) || existsSync(join(folder, runFiles.replies)))) return
  throw new InputError(
    `${shown} holds an unfinished run, with ${count(left, 'trial')} to go. Add --resume to finish it, or --fresh to move it aside and start again.`,
  )
}

/** Refuses a folder in which a run of these plans would replace something of the user's. */
export function requireRoom(folder: string, plans: readonly Plan[], shown = folder): void {
  requireOwnRunFiles(shown)
  const [taken] = filesInTheWay(folder, plans, () => readProgress(folder))
  if (taken !== undefined) throw notOurs(join(shown, taken))
}

/** Moves a folder's run, and nothing else in it, into `earlier/`. Returns where, if there was one. */
export function moveAside(folder: string): string | undefined {
  if (!holdsRun(folder)) return undefined
  const target = join(folder, runFiles.earlier, newRunId())
  moveRun(folder, target)
  return target
}

export function moveRun(from: string, to: string): void {
  for (const folder of [from, to]) requireOwnRunFiles(folder)
  const attachments = runAttachments(from, () => readProgress(from))
  storing(to, () => {
    mkdirSync(to, { recursive: true })
    moveAttachments(attachments, from, to)
    // The journal goes last, so that a kill in between leaves a folder that still reads as a run.
    for (const name of [...renderedFiles, runFiles.replies, runFiles.raw, runFiles.journal]) {
      if (existsSync(join(from, name))) renameSync(join(from, name), join(to, name))
    }
  })
}

/** Readies a folder for more records. Its reports go, since they would soon be stale; the journal has all that they had. */
export function reopen(folder: string, progress: RunData): void {
  requireOwnRunFiles(folder)
  if (!existsSync(join(folder, runFiles.journal))) {
    const journal = new Journal(folder)
    journal.append({ plans: progress.plans })
    for (const record of progress.records) journal.append({ record })
    journal.close()
  }
  for (const name of [runFiles.journal, runFiles.replies])
    if (existsSync(join(folder, name))) mendLastLine(join(folder, name))
  for (const name of [runFiles.raw, ...renderedFiles]) rmSync(join(folder, name), { force: true })
}
