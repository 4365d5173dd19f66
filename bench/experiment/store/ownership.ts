import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { InputError, isFreeOrOwn, kindOf, notOurs, requireOwn, type Signature } from '../../files/index.js'
import type { Plan } from '../plan/plan.js'
import { renderedFiles, runFiles, taskFolder, trialFolder } from './files.js'
import type { RunData } from './journal.js'
import { readRawResults } from './raw.js'

/** The last line of `results.md`. Markdown shows nothing for it. */
export const MARKDOWN_MARK = '[//]: # (Written by intentbench)'

const reportSignatures: Record<(typeof renderedFiles)[number], Signature> = {
  'results.json': /^\{\s*"schemaVersion": ?\d+,[^]*"missingShards":/,
  // Notes after the mark make it the user's. Release 0.1.0 wrote no mark, so its reports are known by their tables.
  'results.md':
    /^(?![^]*\(Written by intentbench\)\s*\S)(?:Nothing was measured\.\s|[^]*(?:\(Written by intentbench\)|\n\| (?:Mean over tasks +\||Task +\|[^|]*: passed \(95% interval\))))/,
  'report.html': /<title>[^<]*intentbench report<\/title>/,
  'diff-repair-report.json': /^\{\s*"schemaVersion": ?\d+,[^]*"definition": ?"A raw pass/,
}

// A kill can cut the first line of a log short.
const LOG = /^\{"schemaVersion":\d+,"(?:plans|record|trial)":|^\{"schemaVersion[^\n}]*$/
const TRIAL_FILE = /^(?<task>runs\/[^/]+\/[^/]+)\/[^/]+-\d+\/[^/]+$/
const RAW = /^\{\n"schemaVersion": \d+,\n"mock":/

/** Refuses a folder that has a file of the user's under the name of a report. */
export function requireOwnReports(folder: string): void {
  for (const name of renderedFiles) requireOwn(join(folder, name), reportSignatures[name])
}

/** Refuses a folder that has a file of the user's under any name that a run writes, moves or removes. */
export function requireOwnRunFiles(folder: string): void {
  requireOwnReports(folder)
  for (const name of [runFiles.journal, runFiles.replies]) requireOwn(join(folder, name), LOG)
  const raw = join(folder, runFiles.raw)
  if (!isFreeOrOwn(raw, RAW)) requireOwn(raw, (path) => readRawResults(path).records.length > 0)
  for (const name of [runFiles.attachments, runFiles.earlier])
    if (kindOf(join(folder, name)) === 'file') throw notOurs(join(folder, name))
}

/** The files under `runs/`, as paths from the run's folder, by whose they are. */
export interface Attachments {
  ours: string[]
  others: string[]
}

/** Ours are the files that a record names, and those of a planned trial that was killed before its record. */
export function runAttachments(folder: string, read: () => RunData | undefined): Attachments {
  const files = filesUnder(folder, runFiles.attachments)
  const isOurs = files.length > 0 ? ownerTest(read) : () => false
  return { ours: files.filter(isOurs), others: files.filter((path) => !isOurs(path)) }
}

function ownerTest(read: () => RunData | undefined): (path: string) => boolean {
  try {
    const { plans = [], records = [] } = read() ?? {}
    const named = new Set(records.flatMap(({ attachments }) => attachments ?? []))
    const recorded = new Set(records.map(trialFolder))
    const isPlanned = plannedTest(plans)
    return (path) => named.has(path) || (isPlanned(path) && !recorded.has(dirname(path)))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    // A damaged journal names nothing, so only the shape of a path is left to go by.
    return (path) => TRIAL_FILE.test(path)
  }
}

/** The user's files that lie where a trial of these plans would write, once the folder's run has left. */
export function filesInTheWay(folder: string, plans: readonly Plan[], read: () => RunData | undefined): string[] {
  return runAttachments(folder, read).others.filter(plannedTest(plans))
}

export function moveAttachments({ ours, others }: Attachments, from: string, to: string): void {
  if (ours.length === 0) return
  if (others.length === 0 && !existsSync(join(to, runFiles.attachments)))
    return renameSync(join(from, runFiles.attachments), join(to, runFiles.attachments))
  for (const path of ours) {
    mkdirSync(dirname(join(to, path)), { recursive: true })
    renameSync(join(from, path), join(to, path))
    for (let left = dirname(path); left !== '.' && readdirSync(join(from, left)).length === 0; left = dirname(left))
      rmdirSync(join(from, left))
  }
}

function plannedTest(plans: readonly Plan[]): (path: string) => boolean {
  const tasks = new Set(plans.flatMap(({ suite, tasks: own }) => own.map(({ id }) => taskFolder(suite, id))))
  return (path) => tasks.has(TRIAL_FILE.exec(path)?.groups?.['task'] ?? '')
}

function filesUnder(folder: string, inside: string): string[] {
  if (kindOf(join(folder, inside)) !== 'folder') return []
  return readdirSync(join(folder, inside), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesUnder(folder, `${inside}/${entry.name}`) : `${inside}/${entry.name}`,
  )
}
