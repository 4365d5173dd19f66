import { InputError } from '../../../files/index.js'
import { isRunnableTest, type TestCase } from '../../../project/index.js'
import { fileNameFor, fingerprint, listSome } from '../../../text/index.js'
import { isWritten, writeTask, type Draft } from '../draft.js'
import { asRejection, checkFrom, FLAKY, type Rejection } from '../evidence.js'
import { draftOfHead, tryAtHead, type HeadRun, type TestSettings } from '../head.js'
import { Repository } from '../history.js'
import { casesOf, inCopyOf, probe } from '../probe.js'
import { withTestFiles } from '../test-line.js'
import { plantBugs } from './bug.js'
import { changesOf, patchOf, removalOf } from './changes.js'
import { Lab, FOR_BROKEN_CODE, withShortTracebacks, type Effort } from './lab.js'
import { plantStubs } from './rebuild.js'
import type { Planter, Planting, Search } from './search.js'
import { surveyHead } from './survey.js'

const PLANTERS = { bug: plantBugs, rebuild: plantStubs } satisfies Record<string, Planter>
const SEED_STEP = 1_000_003

export interface PlantOptions extends TestSettings {
  kind: keyof typeof PLANTERS
  repo: string
  /** The benchmark folder; tasks go to its `tasks`. */
  out: string
  /** How many tasks to keep. */
  limit: number
  /** The faults or functions in a task. */
  size: number
  seed: number
  onHead?: (head: HeadRun) => void
  onTry?: (outcome: PlantedTask | Rejection) => void
}

export interface PlantedTask {
  id: string
  /** The module that it shares with others. */
  group: string
  /** An earlier run wrote this task, and it was left as it is. */
  existing: boolean
  /** How many tests fail until it is solved; null if they were not run. */
  fixedTests: number | null
}

export interface Planted {
  head: HeadRun
  tasks: PlantedTask[]
  dropped: Rejection[]
  stoppedBy: 'limit' | 'no-more-code'
  /** `suiteRuns` is all of it in runs of the whole suite, where a run of some tests counts as their share. */
  effort: Effort & { suiteRuns: number }
}

interface Context extends Search {
  options: PlantOptions
  repository: Repository
  /** The paths through which the test command runs the tests. */
  runner: string[]
}

/** Makes tasks from the code at HEAD, by planting faults in it or by removing functions from it. */
export async function plantTasks(options: PlantOptions): Promise<Planted> {
  const repository = await Repository.open(options.repo)
  const head = await tryAtHead(repository, options)
  if (head.passing === null) {
    throw new InputError(
      `--kind ${options.kind} needs to know which tests fail, and \`${options.test}\` writes no report. Make it write a JUnit report to {junit}. For jest, install jest-junit.`,
    )
  }
  options.onHead?.(head)
  const runner = await repository.runnerFiles(options.test)
  return inCopyOf(draftOfHead(repository, options), options, async (workbench) => {
    const lab = new Lab(workbench, withTestFiles(head.line, []), options)
    const survey = await surveyHead(repository, head, lab)
    // Otherwise each task of a larger size would start from the fault or function of a smaller one.
    const seed = options.seed + SEED_STEP * (options.size - 1)
    const context: Context = { survey, lab, size: options.size, seed, options, repository, runner }
    const tasks: PlantedTask[] = []
    const dropped: Rejection[] = []
    for await (const found of PLANTERS[options.kind](context)) {
      const outcome = 'reason' in found ? found : await keep(found, context)
      options.signal?.throwIfAborted()
      options.onTry?.(outcome)
      if ('reason' in outcome) dropped.push(outcome)
      else if (tasks.push(outcome) === options.limit) break
    }
    const suiteRuns = lab.effort.wholeRuns + lab.effort.partCases / casesOf(survey.baseline).length
    const stoppedBy = tasks.length === options.limit ? 'limit' : 'no-more-code'
    return { head, tasks, dropped, stoppedBy, effort: { ...lab.effort, suiteRuns } }
  })
}

/** Runs the whole suite once, in the task's own fixture. Its reference gives HEAD again, which has passed twice. */
async function keep(planting: Planting, context: Context): Promise<PlantedTask | Rejection> {
  const { survey, lab, options, repository } = context
  const { kind, size, seed, out } = options
  const changes = changesOf(survey, planting.splices)
  const { name } = repository
  const id = fileNameFor(`${name}-${kind}${size}-${fingerprint([repository.head, [...changes]]).slice(0, 8)}`)
  const group = `${name}/${planting.units[0]?.path}`
  if (isWritten(out, id)) return { id, group, existing: true, fixedTests: null }
  const fixture = { repo: repository.root, commit: repository.head, patch: await patchOf(survey, changes, 'make') }
  const draft: Draft = { ...draftOfHead(repository, options), id, fixture }
  const run = await probe(draft, 'before', FOR_BROKEN_CODE + lab.line, { ...options, timeout: lab.secondsFor() }).catch(
    asRejection,
  )
  if ('reason' in run) return run
  const failed = failuresIn(casesOf(lab.count(run)), planting, survey.steady)
  if ('reason' in failed) return failed
  const wording = planting.finish(failed)
  if ('reason' in wording) return wording
  const removal = removalOf(survey, wording.hidden, lab.line)
  const hidden = await repository.checkOut(repository.head, [...removal.keys(), ...context.runner])
  const check = checkFrom(
    withShortTracebacks(lab.line),
    { before: [run], after: [survey.baseline] },
    [...removal.keys()].filter(isRunnableTest),
  )
  const steady = new Set(survey.steady)
  const task: Draft = {
    ...draft,
    fixture: { ...fixture, patch: await patchOf(survey, new Map([...changes, ...removal]), 'make') },
    group,
    tags: ['mined', kind, `size-${size}`, ...wording.tags],
    source: {
      commit: repository.head,
      seed: String(seed),
      functions: planting.units.map((unit) => unit.name).join(', '),
    },
    messy_request: wording.request,
    hidden,
    reference: await patchOf(survey, changes, 'undo'),
  }
  const tests = check.tests?.filter((test) => steady.has(String(test)))
  const someWaver = tests?.length !== check.tests?.length
  writeTask(out, task, [{ ...check, tests, other_tests_may_fail: someWaver || check.other_tests_may_fail }])
  return { id, group, existing: false, fixedTests: failed.length }
}

function failuresIn(
  cases: readonly TestCase[],
  { caught }: Planting,
  steady: readonly string[],
): TestCase[] | Rejection {
  const [ran, wanted] = [new Set(cases.map(({ id }) => id)), new Set(steady)]
  const failed = cases.filter(({ id, status }) => status === 'failed' && wanted.has(id))
  const missing = steady.filter((id) => !ran.has(id))
  if (missing.length > 0)
    return { reason: 'it makes tests hang, or stops them from loading', detail: listSome(missing, 2) }
  const wavering = caught.filter((id) => !failed.some((failure) => failure.id === id))
  return wavering.length > 0 ? { reason: FLAKY, detail: listSome(wavering, 2) } : failed
}
