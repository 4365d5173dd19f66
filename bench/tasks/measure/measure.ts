import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { decodeText } from '../../files/index.js'
import { count, listSome } from '../../text/index.js'
import { changedPaths, PathEscape, resolveInside } from '../../workspace/index.js'
import { HIDDEN_ENDING } from '../format/format.js'
import { benchPath } from '../format/load.js'
import type { Workbench } from '../workbench.js'
import { runCheck, type CheckResult } from './checks.js'
import { isManifest, withRunnerKeysOf } from '../../project/index.js'
import { testFilesOfCopy } from './test-files.js'
import { pathsToRestore, sortChanges, type SortedChanges } from './scope.js'

/** What an agent left. */
export interface Work extends SortedChanges {
  diff: string
}

export interface Checked {
  restored: string[]
  checks: CheckResult[]
}

/** Reads the change set. Call it before `checkWork`, which alters the copy. */
export function inspectWork(workbench: Workbench): Work {
  const { copy, task } = workbench
  workbench.removeArmFiles()
  const changes = copy.changes()
  const paths = changedPaths(changes)
  const sorted = sortChanges(paths, task.oracle, testFilesOfCopy(workbench, paths))
  const unintended = new Set([...sorted.unintended, ...sorted.changed.filter((path) => leadsOutside(copy.root, path))])
  return { ...sorted, unintended: [...unintended], diff: copy.diff(changes) }
}

/** A link out of the copy brings in code that no diff shows. */
function leadsOutside(root: string, path: string): boolean {
  try {
    resolveInside(root, path)
    return false
  } catch (error) {
    if (error instanceof PathEscape) return true
    throw error
  }
}

/** Undoes whatever could sway the checks, lays in the hidden files, and runs the checks. */
export async function checkWork(workbench: Workbench, work: Work, signal?: AbortSignal): Promise<Checked> {
  const { bench, oracle } = workbench.task
  const isNew = (path: string): boolean => !existsSync(join(workbench.template.root, path))
  const restored = pathsToRestore(work, oracle, isNew).filter((path) => restore(workbench, path, work))
  await workbench.copy.resetIgnored()
  if (oracle.hidden_files !== undefined) workbench.copy.overlay(benchPath(bench, oracle.hidden_files), HIDDEN_ENDING)
  const checks: CheckResult[] = []
  for (const check of oracle.checks) checks.push(await runCheck(check, workbench, signal))
  return { restored, checks }
}

/** Says whether anything had to be put back. */
function restore(workbench: Workbench, path: string, { tests }: Work): boolean {
  const { copy, template } = workbench
  const changed = isManifest(path) && !tests.includes(path) ? workbench.readFile(path) : undefined
  const original = (): string =>
    existsSync(join(template.root, path)) ? decodeText(readFileSync(join(template.root, path))) : '{}'
  const mended = changed === undefined ? undefined : withRunnerKeysOf(original(), changed)
  if (mended === undefined) copy.restore([path])
  else if (mended === changed) return false
  else copy.write(path, mended)
  return true
}

/** Why the work does not pass, in one line; undefined when it does. */
export function whyMissed({ changed, unintended }: Work, { checks }: Checked): string | undefined {
  const failed = checks.findIndex(({ passed }) => !passed)
  const reasons = [
    failed >= 0 && changed.length === 0 && 'Nothing was changed.',
    failed >= 0 && `Check ${failed + 1} of ${checks.length} did not pass: ${checks[failed]?.problem}.`,
    unintended.length > 0 && `${count(unintended.length, 'unintended change')}: ${listSome(unintended)}.`,
  ]
  return reasons.filter(Boolean).join(' ') || undefined
}
