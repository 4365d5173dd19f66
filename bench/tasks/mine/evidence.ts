import { parse } from 'node:path'
import { Fault } from '../../files/index.js'
import { listSome } from '../../text/index.js'
import { describeEnd } from '../../workspace/index.js'
import { passingIds, type TestRun } from '../../project/index.js'
import { DEFAULT_CHECK_SECONDS } from '../measure/checks.js'
import type { DraftCheck } from './draft.js'
import { casesOf, complaintOf } from './probe.js'

/** The runs of a commit's tests so far, on its parent and on itself. */
export interface Runs {
  before: TestRun[]
  after: TestRun[]
}

export const FAILS_AFTER = 'its tests fail after the change'
export const PASSES_BEFORE = 'its tests pass before the change'
export const NO_REPORT = 'only an exit code would judge it'
export const NO_EXAMPLE = 'no test that reaches it can be shown in a bug report'
export const CANNOT_HIDE = 'a test that catches it cannot be hidden'
export const FLAKY = 'its tests are flaky'

export interface Rejection {
  reason: string
  detail?: string | undefined
}

/** A fault in preparing one task rules out only that one. Any other error is thrown. */
export function asRejection(error: unknown): Rejection {
  if (!(error instanceof Fault)) throw error
  return { reason: 'it could not be set up', detail: error.message.split('\n', 1)[0] }
}

// A task file has a size limit. Past this, the exit code stands guard over the tests that passed all along.
const MOST_LISTED_CHARACTERS = 200_000
const SLOWEST_MACHINE = 5

const succeeded = ({ exitCode }: TestRun): boolean => exitCode === 0
const hasReport = ({ after }: Runs): boolean => after.some(({ report }) => report.state !== 'exit-code-only')

export function failingIds(run: TestRun): string[] {
  return casesOf(run).flatMap(({ id, status }) => (status === 'failed' ? [id] : []))
}

/** Why these runs already rule the commit out, if they do. `knownFailures` fail at HEAD, and are not held against it. */
export function whyRejected(runs: Runs, knownFailures: ReadonlySet<string>): Rejection | undefined {
  const { before, after } = runs
  if (before.some((run) => succeeded(run) && passesItsReport(run)))
    return { reason: before.length > 1 ? FLAKY : PASSES_BEFORE }
  const [first] = before
  const last = after.at(-1)
  if (!last) return undefined
  // Until it is known which tests failed all along, only a run with no test in it can be judged.
  if (!first && casesOf(last).length > 0) return undefined
  const failure = hasReport(runs)
    ? reportedFailure(last, new Set([...knownFailures, ...(first ? failingIds(first) : [])]))
    : exitFailure(last)
  if (failure !== undefined) return { reason: after.length > 1 ? FLAKY : FAILS_AFTER, detail: failure }
  return hasReport(runs) ? whyNoSteadyFix(runs, knownFailures) : undefined
}

function whyNoSteadyFix(runs: Runs, knownFailures: ReadonlySet<string>): Rejection | undefined {
  const { before, after } = runs
  const fixedAtFirst = fixedIds({ before: before.slice(0, 1), after: after.slice(0, 1) })
  const failingAfter = new Set(after.flatMap(failingIds))
  const passingBefore = new Set(before.flatMap((run) => passingIds(casesOf(run))))
  const wavering = fixedAtFirst.filter((id) => failingAfter.has(id) || passingBefore.has(id))
  if (wavering.length > 0) return { reason: FLAKY, detail: listSome(wavering, 2) }
  if (fixedIds(runs).length > 0) return undefined
  const ownFailures = [...failingAfter].filter((id) => !knownFailures.has(id))
  if (ownFailures.length > 0) return { reason: FAILS_AFTER, detail: listSome(ownFailures, 2) }
  return { reason: fixedAtFirst.length > 0 ? FLAKY : PASSES_BEFORE }
}

/** Exit 0 beside a failing or an empty report is no pass. */
function passesItsReport(run: TestRun): boolean {
  return run.report.state === 'exit-code-only' || (casesOf(run).length > 0 && failingIds(run).length === 0)
}

function exitFailure(run: TestRun): string | undefined {
  return succeeded(run) ? undefined : `the command ${describeEnd(run)}${complaintOf(run)}`
}

function reportedFailure(run: TestRun, tolerated: ReadonlySet<string>): string | undefined {
  if (casesOf(run).length === 0) return `the command ${describeEnd(run)} and reported no test${complaintOf(run)}`
  const broken = failingIds(run).filter((id) => !tolerated.has(id))
  return broken.length > 0 ? listSome(broken, 2) : undefined
}

/** The tests that passed in every run after the change, each as often as it ran. */
function steadyIds({ after }: Runs): string[] {
  const [first = [], ...others] = after.map((run) => passingIds(casesOf(run)))
  const sets = others.map((ids) => new Set(ids))
  return first.filter((id) => sets.every((set) => set.has(id)))
}

/** Those of them that passed in no run before it. A test that could not even load counts, if something did fail. */
export function fixedIds(runs: Runs): string[] {
  const passedBefore = new Set(runs.before.flatMap((run) => passingIds(casesOf(run))))
  const failedBefore = new Set(runs.before.flatMap(failingIds))
  const failedAfter = new Set(runs.after.flatMap(failingIds))
  // jest-junit leaves out a file that cannot load, so that only the exit code shows it.
  const turnedGreen = !runs.before.some(succeeded) && runs.after.every(succeeded)
  const mended =
    turnedGreen ||
    runs.before.every((run) => casesOf(run).length === 0) ||
    [...failedBefore].some((id) => !failedAfter.has(id))
  return mended ? steadyIds(runs).filter((id) => !passedBefore.has(id)) : []
}

/** The check that these runs support: the fixed tests first, then those that must keep passing. */
export function checkFrom(run: string, runs: Runs, testFiles: readonly string[]): DraftCheck {
  const timeout = timeoutFor(runs.after)
  if (!hasReport(runs)) return { run, timeout }
  // Where one file that cannot load stops the runner, every test counts as fixed. The commit's own must not be cut.
  const isOwn = (id: string): number => Number(testFiles.some((path) => id.includes(parse(path).name)))
  const fixed = fixedIds(runs).toSorted((a, b) => isOwn(b) - isOwn(a))
  const isFixed = new Set(fixed)
  let room = MOST_LISTED_CHARACTERS
  const tests = [...fixed, ...steadyIds(runs).filter((id) => !isFixed.has(id))].filter((id) => (room -= id.length) > 0)
  return { run, timeout, other_tests_may_fail: runs.after.every(succeeded) ? undefined : true, tests }
}

/** Seconds, where the default would leave a slower machine too little. */
export function timeoutFor(runs: readonly TestRun[]): number | undefined {
  const seconds = Math.ceil((SLOWEST_MACHINE * Math.max(...runs.map(({ durationMs }) => durationMs))) / 1000)
  return seconds > DEFAULT_CHECK_SECONDS ? seconds : undefined
}
