import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError, kindOf } from '../../files/index.js'
import { findAttachment } from './attachments.js'
import { renderedFiles, runFiles } from './files.js'
import { isHarborJob, readHarborJob } from './harbor/job.js'
import { readJournal } from './journal.js'
import { mergeSources, type Merged, type NamedRun } from './merge.js'
import { readRawResults } from './raw.js'

const BESIDE_RAW = new Set<string>([...renderedFiles, runFiles.journal, runFiles.replies])

export interface StoredRun extends NamedRun {
  folder: string
  /** The file that one of its records' attachments names. */
  attachment: (path: string) => string | undefined
}

export function holdsRun(folder: string): boolean {
  return [runFiles.raw, runFiles.journal].some((name) => existsSync(join(folder, name)))
}

/** Reads a run folder, a results file or a Harbor job. A run that is under way, or was killed, has only its journal. */
export function readRun(path: string): StoredRun {
  const found = kindOf(path)
  if (found === 'file' && BESIDE_RAW.has(basename(path)) && holdsRun(dirname(path))) {
    throw new InputError(
      `${path}: this is only a part of a run. Name its folder, ${dirname(path)}, or its ${runFiles.raw}.`,
    )
  }
  const folder = resolve(found === 'file' ? dirname(path) : path)
  const place = { path, folder, attachment: (name: string) => findAttachment(folder, name) }
  if (found === 'file') return { ...place, ...readRawResults(path) }
  if (!holdsRun(path) && isHarborJob(path)) {
    const { files, ...job } = readHarborJob(path)
    return { ...place, ...job, attachment: (name) => files.get(name) }
  }
  if (!holdsRun(path)) {
    const problem = found ? `this folder holds no ${runFiles.raw} and no ${runFiles.journal}` : 'it does not exist'
    throw new InputError(
      `${path}: ${problem}. Name a run's folder, its ${runFiles.raw} or a Harbor job, or make one with \`intentbench run\`.`,
    )
  }
  const raw = join(path, runFiles.raw)
  return { ...place, ...(existsSync(raw) ? readRawResults(raw) : readJournal(path)) }
}

/** The plans and records of run folders or results files, merged. */
export function readRuns(paths: readonly string[]): Merged {
  return mergeSources(paths.map(readRun))
}
