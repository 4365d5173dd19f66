import { Fault } from '../../files/index.js'
import { DEFAULT_CHECK_SECONDS, runCheck, type CheckResult } from '../measure/checks.js'
import { checkWork, inspectWork } from '../measure/measure.js'
import type { IntentTask } from '../format/format.js'
import type { Workbench } from '../workbench.js'

/** Commands by name, such as a linter, that every task gets as metrics of their own. */
export type ExtraChecks = Record<string, string>

/**
 * Runs the commands on the work in `workbench`, and leaves it as it is. They see the agent's own tests and none of the
 * hidden ones. Each has a fresh copy, since a formatter may fix what the next would find.
 */
export async function runExtraChecks(
  workbench: Workbench,
  commands: ExtraChecks,
  signal?: AbortSignal,
): Promise<Map<string, CheckResult>> {
  const results = new Map<string, CheckResult>()
  const timeout = Math.max(DEFAULT_CHECK_SECONDS, ...workbench.task.oracle.checks.map((check) => check.timeout ?? 0))
  for (const [name, run] of Object.entries(commands)) {
    await workbench.withAnother({ task: withoutChecks(workbench.task), signal }, async (other) => {
      other.copy.repeatChanges(workbench.copy)
      const work = inspectWork(other)
      const changed = work.changed.filter((path) => !work.tests.includes(path))
      // This puts back the runner's settings and the package scripts, which could turn a command off.
      await checkWork(other, { ...work, changed, tests: [] }, signal)
      const check = (): Promise<CheckResult> =>
        runCheck({ run, timeout }, other, signal).catch((error: unknown) => notFound(run, error))
      results.set(name, await other.services.during(signal, check))
    })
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
