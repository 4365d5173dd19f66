import { lstatSync, readFileSync, readlinkSync, symlinkSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { Fault } from '../../files/index.js'
import { type Copy } from '../../workspace/index.js'
import { DEFAULT_CHECK_SECONDS, runCheck, type CheckResult } from '../measure/checks.js'
import { checkWork, inspectWork } from '../measure/measure.js'
import type { IntentTask } from '../format/format.js'
import type { Workbench } from '../workbench.js'

/** Commands by name, such as a linter, that every task gets as metrics of their own. */
export type ExtraChecks = Record<string, string>

/**
 * Runs the commands on the work in `workbench`, and leaves it as it is. They see the agent's own tests and none of the
 * hidden ones. Each has a fresh copy, since a formatter may mend what the next would find.
 */
export async function runExtraChecks(
  workbench: Workbench,
  commands: ExtraChecks,
  signal?: AbortSignal,
): Promise<Map<string, CheckResult>> {
  const results = new Map<string, CheckResult>()
  const timeout = Math.max(DEFAULT_CHECK_SECONDS, ...workbench.task.oracle.checks.map((check) => check.timeout ?? 0))
  for (const [name, run] of Object.entries(commands)) {
    const other = await workbench.another(signal, withoutChecks(workbench.task))
    try {
      copyChanges(workbench.copy, other.copy)
      const work = inspectWork(other)
      const changed = work.changed.filter((path) => !work.tests.includes(path))
      // This puts back the runner's settings and the package scripts, which could turn a command off.
      await checkWork(other, { ...work, changed, tests: [] }, signal)
      results.set(name, await runCheck({ run, timeout }, other, signal).catch((error: unknown) => notFound(run, error)))
    } finally {
      other.close()
    }
  }
  return results
}

function withoutChecks(task: IntentTask): IntentTask {
  return { ...task, oracle: { ...task.oracle, checks: [], hidden_files: undefined } }
}

function notFound(run: string, error: unknown): CheckResult {
  if (!(error instanceof Fault) || error.kind !== 'task') throw error
  return { run, passed: false, evidence: 'exit-code-only', problem: 'its program was not found', output: '' }
}

function copyChanges(from: Copy, to: Copy): void {
  const changes = from.changes()
  const gone = changes.flatMap((change) =>
    change.kind === 'renamed' ? change.from : change.kind === 'deleted' ? change.path : [],
  )
  for (const path of gone) unlinkSync(join(to.root, path))
  for (const { path, kind } of changes) {
    if (kind === 'deleted') continue
    const source = join(from.root, path)
    const stats = lstatSync(source)
    to.write(path, stats.isFile() ? readFileSync(source) : '', { executable: (stats.mode & 0o100) !== 0 })
    if (!stats.isSymbolicLink()) continue
    unlinkSync(join(to.root, path))
    symlinkSync(readlinkSync(source), join(to.root, path))
  }
}
