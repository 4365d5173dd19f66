import { Fault, messageOf } from '../../files/index.js'
import { CallsStopped, ContextOverflow, InvalidOutput, type ChatModel } from '../../model/index.js'
import { declaresDependencies } from '../../workspace/index.js'
import { DEFAULT_CHECK_SECONDS } from '../measure/checks.js'
import { loadTask } from '../format/load.js'
import { draftCommit, taskIdOf, type CommitDraft } from './commit-draft.js'
import { whyNoCandidate } from './commit-files.js'
import { isWritten, taskPath, writeTask, type Draft } from './draft.js'
import { FAILS_AFTER, NO_REPORT, PASSES_BEFORE, type Rejection } from './evidence.js'
import { tryAtHead, type HeadRun, type TestSettings } from './head.js'
import { Repository, type Commit } from './history.js'
import { JUNIT_PLACEHOLDER, scriptCalledBy, withReporter } from '../../project/index.js'
import { unpinnedHunk } from './hunks.js'
import { onlyChangedTests } from './own-tests.js'
import { changeAt, readPullRequests, subjectOf, type Change } from './pull-requests.js'
import { reword } from './reword.js'
import { readSources } from './sources.js'
import { testFilesOfCommit } from './test-files.js'
import { withTestFiles } from './test-line.js'
import { tryCommit } from './try-commit.js'

export interface MineOptions extends TestSettings {
  repo: string
  /** The benchmark folder; tasks go to its `tasks`. */
  out: string
  /** How many tasks to keep. */
  limit: number
  maxCommits: number
  /** Files with the JSON of `gh pr list` or `gh issue list`. */
  pullRequests?: string[] | undefined
  /** False spares the runs that show whether the tests notice each hunk. */
  revertHunks?: boolean | undefined
  /** Writes a vague request, an answer and a rubric for each task. */
  model?: ChatModel | undefined
  onHead?: (head: HeadRun) => void
  onCommit?: (outcome: KeptCommit | DroppedCommit) => void
}

interface Seen {
  commit: string
  subject: string
}

export interface KeptCommit extends Seen {
  id: string
  /** An earlier run wrote this task, and it was left as it is. */
  existing: boolean
  /** How many tests fail before the change and pass after it; null if there was no report, or no run. */
  fixedTests: number | null
  /** Its request may say too little to be fair. */
  thin: boolean
  notes: string[]
}

export type DroppedCommit = Seen & Rejection

export interface Mined {
  head: HeadRun
  tasks: KeptCommit[]
  dropped: DroppedCommit[]
  stoppedBy: 'limit' | 'budget' | 'max-commits' | 'shallow-clone' | 'first-commit'
}

/** A commit's tests get this many times as long as HEAD's took, so that one that hangs does not cost the whole timeout. */
const PATIENCE = 10

/** No guard sees code in these languages exit 0 before its tests end, so an exit code would let it pass. */
const UNGUARDED = /\.(?:go|rs|java|kt)$/

/** Walks a history from HEAD back, and makes a task of each commit whose tests fail before it and pass after it. */
export async function mineTasks(options: MineOptions): Promise<Mined> {
  const pulls = readPullRequests(options.pullRequests ?? [])
  const repository = await Repository.open(options.repo)
  const head = await tryAtHead(repository, options)
  options.onHead?.(head)
  const timeout = Math.min(options.timeout, Math.max(DEFAULT_CHECK_SECONDS, PATIENCE * head.seconds))
  const runner = await repository.runnerFiles(options.test)
  const commits = await repository.commits(options.maxCommits + 1)
  const tasks: KeptCommit[] = []
  const dropped: DroppedCommit[] = []
  const taken = new Set<string>()
  let likelyBroken = false
  for (const commit of commits.slice(0, options.maxCommits)) {
    if (taken.has(commit.id)) continue
    const subject = subjectOf(commit)
    const change = await changeAt(commit, pulls, (range, most) => repository.commits(most, range))
    const found: Omit<KeptCommit, keyof Seen> | Rejection | undefined = await mineCommit(repository, commit, change, {
      ...options,
      timeout,
      head,
      runner,
      likelyBroken,
    }).catch(unlessStopped)
    options.signal?.throwIfAborted()
    // The task is not written without its wording, since a later run would keep it as it is.
    if (!found) return { head, tasks, dropped, stoppedBy: 'budget' }
    const outcome: KeptCommit | DroppedCommit = { commit: commit.id, subject, ...found }
    options.onCommit?.(outcome)
    // A pull request that makes no task may still hold a commit that does.
    if (!('reason' in outcome)) for (const { id } of change?.parts ?? []) taken.add(id)
    if (!('reason' in outcome) || outcome.reason === PASSES_BEFORE) likelyBroken = false
    else likelyBroken ||= outcome.reason === FAILS_AFTER
    if ('reason' in outcome) dropped.push(outcome)
    else if (tasks.push(outcome) === options.limit) return { head, tasks, dropped, stoppedBy: 'limit' }
  }
  const end = repository.shallow ? 'shallow-clone' : 'first-commit'
  return { head, tasks, dropped, stoppedBy: commits.length > options.maxCommits ? 'max-commits' : end }
}

function unlessStopped(error: unknown): undefined {
  if (error instanceof CallsStopped) return undefined
  throw error
}

async function mineCommit(
  repository: Repository,
  commit: Commit,
  change: Change | undefined,
  options: MineOptions & { head: HeadRun; runner: string[]; likelyBroken: boolean },
): Promise<Omit<KeptCommit, keyof Seen> | Rejection> {
  if (!change) return { reason: 'it is a merge, whose commits are tried one by one' }
  const { parent } = change
  if (parent === undefined)
    return { reason: repository.shallow ? 'this shallow clone lacks its parent' : 'it has no parent' }
  const files = await repository.changedFiles(parent, commit.id)
  const { isTest, adopted } = await testFilesOfCommit(repository, parent, commit.id, files)
  if (adopted !== undefined) return { reason: 'it turns a test file into product code', detail: adopted }
  const { runner } = options
  const sources = await readSources(repository, files, runner, isTest)
  const reason = whyNoCandidate(files, runner, isTest, sources)
  if (reason !== undefined) return { reason }
  const id = taskIdOf(repository, commit.id)
  if (isWritten(options.out, id)) {
    return { id, existing: true, fixedTests: null, thin: loadTask(taskPath(options.out, id)).thin_request, notes: [] }
  }
  const lines = (await linesToTry(repository, parent, commit.id, options)).filter(
    (line) => line.includes(JUNIT_PLACEHOLDER) || !sources.some(({ path }) => UNGUARDED.test(path)),
  )
  if (lines.length === 0) return { reason: NO_REPORT }
  const drafted = await draftCommit(repository, { commit, parent, change, files, sources, runner, isTest })
  const installAt = options.install === undefined ? [undefined] : await installsToTry(repository, commit.id)
  const trees = [await repository.tree(parent), await repository.tree(commit.id)] as const
  const named = withTestFiles(options.test, [...drafted.draft.hidden.keys()])
  const onlyOwnTests = await onlyChangedTests(
    trees,
    files.map(({ path }) => path),
    isTest,
    named,
  )
  const finding = await tryCommit(drafted, { ...options, lines, installAt, onlyOwnTests })
  if ('reason' in finding) return finding
  const unpinned =
    options.revertHunks === false
      ? undefined
      : await unpinnedHunk(finding.draft, finding.check, drafted.sources, options)
  const { draft, problem } = await worded({ ...drafted, draft: taggedIfUnpinned(finding.draft, unpinned) }, options)
  writeTask(options.out, draft, [finding.check])
  const notes = [draft.description, problem].filter((note) => note !== undefined)
  return { id, existing: false, fixedTests: finding.fixed, thin: draft.thin_request ?? false, notes }
}

function taggedIfUnpinned(draft: Draft, place: string | undefined): Draft {
  if (place === undefined) return draft
  const description = [draft.description, `Its tests pass without the change at ${place}.`].filter(Boolean).join(' ')
  return { ...draft, description, tags: [...(draft.tags ?? []), 'unpinned'] }
}

/** The test command with the flags for a report, which depend on the package scripts of that day, and then without. */
async function linesToTry(
  repository: Repository,
  parent: string,
  commit: string,
  { test, head }: { test: string; head: HeadRun },
): Promise<string[]> {
  const [before, after] = [await repository.packageScripts(parent), await repository.packageScripts(commit)]
  const { name = '', variables = '' } = scriptCalledBy(test) ?? {}
  // A commit may add its test to the package script. The fixture has the old script, so the check spells out the new.
  const isChanged = after[name] !== undefined && after[name] !== before[name]
  const steps = [variables && `export ${variables}`, after[`pre${name}`], after[name]]
  const line = isChanged ? steps.filter(Boolean).join(' && ') : test
  const reporting = isChanged || head.line !== test ? withReporter(line, before) : undefined
  return [reporting ?? line, line]
}

/** HEAD's dependencies serve every commit that they can. One that they fail gets its own, if its manifests differ. */
async function installsToTry(repository: Repository, commit: string): Promise<string[]> {
  const since = await repository.changedFiles(commit, repository.head)
  return since.some(({ path }) => declaresDependencies(path)) ? [repository.head, commit] : [repository.head]
}

/** A model that fails costs the task only its wording. */
async function worded(
  drafted: CommitDraft,
  { model, signal }: MineOptions,
): Promise<{ draft: Draft; problem?: string }> {
  try {
    return { draft: model ? await reword(drafted, model, signal) : drafted.draft }
  } catch (error) {
    const passing =
      error instanceof Fault ? !error.stopsRun : error instanceof InvalidOutput || error instanceof ContextOverflow
    if (!passing) throw error
    return { draft: drafted.draft, problem: `It keeps its commit message as the request. ${messageOf(error)}` }
  }
}
