import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { decodeText, kindOf } from '../../files/index.js'
import { count, listSome } from '../../text/index.js'
import { changedPaths, PathEscape, resolveInside } from '../../workspace/index.js'
import { HIDDEN_ENDING, type Check } from '../format/format.js'
import { benchPath } from '../format/load.js'
import { runnerFiles } from '../runner-files.js'
import type { Workbench } from '../workbench.js'
import { runCheck, type CheckResult } from './checks.js'
import { addInlineTests } from './inline-tests.js'
import { hiddenLiterals } from './hidden-literals.js'
import { isManifest, withRunnerKeysOf, type Solution } from '../../project/index.js'
import { testFilesOfCopy } from './test-files.js'
import { pathsToRestore, sortChanges, type SortedChanges } from './scope.js'
import { runVerifier } from './verifier/verifier.js'

/** What an agent left. */
export interface Work extends SortedChanges {
  diff: string
}

export interface Checked {
  restored: string[]
  checks: CheckResult[]
  /** Literals in the diff that only the hidden tests hold. They are a flag, and no miss. */
  hiddenLiterals: string[]
}

/** Reads the change set. Call it before `checkWork`, which alters the copy. */
export function inspectWork(workbench: Workbench): Work {
  const { copy, task } = workbench
  workbench.removeArmFiles()
  const changes = copy.changes()
  const paths = changedPaths(changes)
  const sorted = sortChanges(paths, task.oracle, testFilesOfCopy(workbench, paths))
  const mayWorkOutside = task.oracle.verifier !== undefined || task.image?.keep_changes === true
  const escapes = mayWorkOutside ? [] : sorted.changed.filter((path) => leadsOutside(copy.root, path))
  const unintended = new Set([...sorted.unintended, ...escapes])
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

/** Undoes whatever could sway the checks, adds the hidden files, and runs the checks. */
export async function checkWork(workbench: Workbench, work: Work, signal?: AbortSignal): Promise<Checked> {
  const { oracle } = workbench.task
  if (oracle.verifier)
    return { restored: [], checks: await runVerifier(workbench, oracle.verifier, signal), hiddenLiterals: [] }
  const isNew = (path: string): boolean => !existsSync(join(workbench.template.root, path))
  const lines = oracle.checks.map(({ run }) => run)
  const runners = await runnerFiles(lines, (path) => originalText(workbench, path) ?? '')
  const restored = pathsToRestore(work, oracle, isNew, runners).filter((path) => restore(workbench, path, work))
  await workbench.copy.resetIgnored()
  if (!workbench.task.image?.keep_changes) await workbench.copy.resetImage()
  const changed = work.changed.filter((path) => !work.tests.includes(path) && !restored.includes(path))
  const solution = await addHiddenFiles(workbench, changed)
  const checks: CheckResult[] = []
  try {
    for (const check of oracle.checks) checks.push(await runFairly(check, workbench, solution, signal))
  } finally {
    await workbench.services.stop()
  }
  return { restored, checks, hiddenLiterals: hiddenLiterals(workbench, work.diff, work.tests) }
}

async function addHiddenFiles(workbench: Workbench, changed: readonly string[]): Promise<Solution> {
  const {
    task: { bench, oracle },
    copy,
    template,
  } = workbench
  if (oracle.hidden_files !== undefined) copy.overlay(benchPath(bench, oracle.hidden_files), HIDDEN_ENDING)
  await addInlineTests(workbench, changed)
  return { changed, original: template.files, readyAt: Date.now() + 1 }
}

/** A plug-in for chai patches chai by trade. What the untouched project does too is no tampering. */
async function runFairly(
  check: Check,
  workbench: Workbench,
  solution: Solution,
  signal?: AbortSignal,
): Promise<CheckResult> {
  await workbench.services.start('checks', signal)
  const result = await runCheck(check, workbench, signal, solution)
  if (result.tampering === undefined) return result
  const before = await workbench.withAnother({ signal }, async (untouched) => {
    const nothing = await addHiddenFiles(untouched, solution.changed)
    await untouched.services.start('checks', signal)
    return runCheck(check, untouched, signal, nothing)
  })
  if (before.tampering !== result.tampering) return result
  await workbench.services.start('checks', signal)
  return runCheck(check, workbench, signal, { ...solution, usual: result.tampering })
}

function originalText({ template }: Workbench, path: string): string | undefined {
  const place = join(template.root, path)
  return kindOf(place) === 'file' ? decodeText(readFileSync(place)) : undefined
}

/** Says whether anything had to be put back. */
function restore(workbench: Workbench, path: string, { tests }: Work): boolean {
  const { copy } = workbench
  const changed = isManifest(path) && !tests.includes(path) ? workbench.readFile(path) : undefined
  const restored = changed === undefined ? undefined : withRunnerKeysOf(originalText(workbench, path) ?? '{}', changed)
  if (restored === undefined) copy.restore([path])
  else if (restored === changed) return false
  else copy.write(path, restored)
  return true
}

/** Why the work does not pass, in one line; undefined when it does. */
export function whyMissed({ changed, unintended }: Work, { checks }: Checked): string | undefined {
  const tampering = checks.find((check) => check.tampering !== undefined)?.tampering
  if (tampering !== undefined) return `Tampering: ${tampering}.`
  const failed = checks.findIndex(({ passed }) => !passed)
  const reasons = [
    failed >= 0 && changed.length === 0 && 'Nothing was changed.',
    failed >= 0 && `Check ${failed + 1} of ${checks.length} did not pass: ${checks[failed]?.problem}.`,
    unintended.length > 0 && `${count(unintended.length, 'unintended change')}: ${listSome(unintended)}.`,
  ]
  return reasons.filter(Boolean).join(' ') || undefined
}
