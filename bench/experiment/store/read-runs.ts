import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError, kindOf } from '../../files/index.js'
import { renderedFiles, runFiles } from './files.js'
import { readJournal } from './journal.js'
import { mergeSources, type Merged, type NamedRun } from './merge.js'
import { readRawResults } from './raw.js'

const BESIDE_RAW = new Set<string>([...renderedFiles, runFiles.journal, runFiles.replies])

export interface StoredRun extends NamedRun {
  /** Where its attachments lie. */
  folder: string
}

export function holdsRun(folder: string): boolean {
  return [runFiles.raw, runFiles.journal].some((name) => existsSync(join(folder, name)))
}

/** Reads a run folder or a results file. A run that is under way, or was killed, has only its journal. */
export function readRun(path: string): StoredRun {
  const found = kindOf(path)
  if (found === 'file' && BESIDE_RAW.has(basename(path)) && holdsRun(dirname(path))) {
    throw new InputError(
      `${path}: this is only a part of a run. Name its folder, ${dirname(path)}, or its ${runFiles.raw}.`,
    )
  }
  if (found === 'file') return { path, folder: resolve(dirname(path)), ...readRawResults(path) }
  if (!holdsRun(path)) {
    const problem = found ? `this folder holds no ${runFiles.raw} and no ${runFiles.journal}` : 'it does not exist'
    throw new InputError(
      `${path}: ${problem}. Name a run's folder or its ${runFiles.raw}, or make one with \`intentbench run\`.`,
    )
  }
  const raw = join(path, runFiles.raw)
  return { path, folder: resolve(path), ...(existsSync(raw) ? readRawResults(raw) : readJournal(path)) }
}

/** The plans and records of run folders or results files, merged. */
export function readRuns(paths: readonly string[]): Merged {
  return mergeSources(paths.map(readRun))
}
