import { runTests, type TestCase, type TestRun } from '../../project/index.js'
import { groupBy, oneLine } from '../../text/index.js'
import { withScratch, type RunOptions } from '../../workspace/index.js'
import { checkWork, inspectWork } from '../measure/measure.js'
import type { WorkbenchOptions } from '../options.js'
import { applySolution } from '../solution.js'
import { loadTask } from '../format/load.js'
import { fillPlaceholders } from '../format/placeholders.js'
import { Workbench } from '../workbench.js'
import { applyChanges, type Changes } from './planted/changes.js'
import { writeTask, type Draft } from './draft.js'

export interface ProbeSettings extends Pick<WorkbenchOptions, 'sandbox' | 'agentMount' | 'agentEnv'> {
  /** Seconds that one run of the tests may take. */
  timeout: number
  signal?: AbortSignal | undefined
}

const OUTPUT_BYTES = 16 * 1024
const COMPLAINT = /error(?:\[\w+\])?:|: not found|not find|n't find|cannot find|^\W{0,9}(?:FAIL|not ok)/i

/** Runs a draft's hidden tests just as a trial's checks would run them, without or with its reference. */
export function probe(
  draft: Draft,
  side: 'before' | 'after',
  line: string,
  settings: ProbeSettings,
  changes: Changes = new Map(),
): Promise<TestRun> {
  const { signal } = settings
  return inCopyOf(draft, settings, async (workbench) => {
    if (side === 'after' && draft.reference) await applySolution(workbench, 'reference', signal)
    await checkWork(workbench, inspectWork(workbench), signal)
    applyChanges(workbench.copy, changes)
    return workbench.services.during(signal, () =>
      runTests(workbench.copy, fillPlaceholders(line, workbench.task.bench), runOptionsFor(workbench, line, settings)),
    )
  })
}

export function runOptionsFor(workbench: Workbench, line: string, settings: ProbeSettings): RunOptions {
  const { signal } = settings
  const { oracle } = workbench.task
  return {
    ...workbench.checkAccess(line),
    network: oracle.network,
    timeoutMs: 1000 * settings.timeout,
    maxOutputBytes: OUTPUT_BYTES,
    signal,
  }
}

/** Loads a draft as a task with no checks, and passes a fresh copy of its fixture to `use`. */
export async function inCopyOf<Result>(
  draft: Draft,
  { signal, sandbox, agentMount, agentEnv }: ProbeSettings,
  use: (workbench: Workbench) => Promise<Result>,
): Promise<Result> {
  return withScratch('draft', (bench) => {
    const task = loadTask(writeTask(bench, draft, [{ run: 'true' }]))
    const unchecked = { ...task, oracle: { ...task.oracle, checks: [] } }
    return Workbench.with(unchecked, { sandbox, agentMount, agentEnv, signal }, use)
  })
}

/** The cases of a run that finished and left a report. */
export function casesOf({ report, timedOut }: Pick<TestRun, 'report' | 'timedOut'>): TestCase[] {
  return report.state === 'read' && !timedOut ? report.cases.filter(({ id }) => id !== '') : []
}

/** A run of some tests, with their ids in the whole suite. jest-junit names a file's suite after its first test. */
export function withIdsOf(whole: TestRun, part: TestRun): TestRun {
  if (part.report.state !== 'read') return part
  const byName = groupBy(casesOf(whole), ({ name }) => name)
  const cases = part.report.cases.map((test) => {
    const [only, other] = new Set(byName.get(test.name)?.map(({ id }) => id))
    return only === undefined || other !== undefined ? test : { ...test, id: only }
  })
  return { ...part, report: { ...part.report, cases } }
}

/** The line of a run's output that most likely says what went wrong, to follow a message. */
export function complaintOf({ output }: TestRun): string {
  const line = output.split('\n').find((text) => COMPLAINT.test(text.slice(0, 300)))
  return line === undefined ? '' : `: ${oneLine(line, 150)}`
}

/** The end of a run's output, indented to stand under a message. */
export function outputTail({ output }: TestRun, lines: number): string {
  const tail = output.trimEnd().split('\n').slice(-lines)
  return output.trim() === '' ? '' : tail.map((line) => `\n  ${line.slice(0, 300)}`).join('')
}
