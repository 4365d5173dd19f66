import { existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { z } from 'zod'
import { attempt, InputError, kindOf, MEBIBYTE, readJson } from '../../../files/index.js'
import { compareText, fingerprint, groupBy } from '../../../text/index.js'
import { makeScratch } from '../../../workspace/index.js'
import { harnessMetrics, type Plan } from '../../plan/plan.js'
import { blocksWithout } from '../../plan/schedule.js'
import { cellKey, type TrialRecord } from '../../record.js'
import { trialFolder } from '../files.js'
import type { RunData } from '../journal.js'
import { armNames, setUpOf } from './arms.js'
import { withoutSecrets } from './secrets.js'
import { harborTrialSchema, outcomeOf, reportsNoTokens, type HarborTrial } from './trial.js'

const RESULT = 'result.json'
const LIMIT = { what: 'Harbor result', maxBytes: 200 * MEBIBYTE }
const MOST_UNREACHED = 10_000
const SHOWN_FILES = ['agent/trajectory.json', 'verifier/test-stdout.txt']

const jobSchema = z.object({ n_total_trials: z.int().optional() })

interface FoundTrial extends HarborTrial {
  folder: string
}

export interface HarborJob extends RunData {
  /** A file with the text of this attachment, less its secrets. */
  attachment: (path: string) => string | undefined
}

/** The jobs that a path names: a job's folder, its `result.json`, or a folder of jobs. None for anything else. */
export function harborJobsAt(path: string): string[] {
  const folder = basename(path) === RESULT ? dirname(path) : path
  if (kindOf(folder) !== 'folder') return []
  const inner = foldersWithResults(folder)
  const isJob = (each: string): boolean => kindOf(each) === 'folder' && foldersWithResults(each).length > 0
  if (inner.some(isJob) && !existsSync(join(folder, RESULT))) return entriesOf(folder).filter(isJob)
  if (inner.length > 0) return [folder]
  if (!existsSync(join(folder, RESULT))) return []
  throw new InputError(
    `${path}: there is a ${RESULT} here, but no folder of a finished trial. Name the whole folder of a Harbor job.`,
  )
}

/** Each job's trials as records: a suite for each dataset, and an arm for each agent, model and set-up. */
export function readHarborJobs(folders: readonly string[]): Map<string, HarborJob> {
  const startOf = (trial?: HarborTrial): string => trial?.started_at ?? ''
  const trialsOf = (job: string): FoundTrial[] =>
    foldersWithResults(job)
      .map((folder) => ({ ...readJson(join(folder, RESULT), harborTrialSchema, LIMIT), folder }))
      .toSorted((a, b) => compareText(startOf(a), startOf(b)) || compareText(a.folder, b.folder))
  const jobs = folders
    .map((job) => ({ job, trials: trialsOf(job) }))
    .toSorted((a, b) => compareText(startOf(a.trials[0]), startOf(b.trials[0])))
  requireEachOnce(jobs.map(({ trials }) => trials))
  const armOf = armNames(jobs.map(({ trials }) => trials))
  return new Map(jobs.map(({ job, trials }) => [job, jobOf(job, trials, armOf)]))
}

/** Runs are ordered by id, so the earliest job gives the baseline. */
function runOf(trials: readonly FoundTrial[]): string {
  return `harbor-${trials[0]?.started_at ?? ''}-${fingerprint(trials.map(({ folder }) => basename(folder)))}`
}

/** A regrade or a copied folder holds the same work of the agent. Whole copies of a job are merged later. */
function requireEachOnce(jobs: readonly (readonly FoundTrial[])[]): void {
  const trials = [...new Map(jobs.map((job) => [runOf(job), job])).values()].flat()
  const byWork = groupBy(trials, ({ config, id, folder }) => config?.source_trial?.trial_id ?? id ?? folder)
  for (const [one, other] of byWork.values()) {
    if (one && other)
      throw new InputError(
        `${one.folder} and ${other.folder} hold the same work of the agent, which would count twice. Leave one out.`,
      )
  }
}

function jobOf(job: string, trials: readonly FoundTrial[], armOf: (trial: HarborTrial) => string): HarborJob {
  const run = runOf(trials)
  const silent = [...groupBy(trials, armOf)].flatMap(([arm, own]) => (reportsNoTokens(own) ? arm : []))
  const files = new Map<string, () => string>()
  const attempts = new Map<string, number>()
  const records = trials.map((trial): TrialRecord => {
    const first = { suite: trial.source || 'harbor', task: trial.task_name, arm: armOf(trial), repeat: 0 }
    const cell = { ...first, repeat: attempts.get(cellKey(first)) ?? 0 }
    attempts.set(cellKey(first), cell.repeat + 1)
    const attachments = shownFiles(trial.folder).map((file) => {
      const path = `${trialFolder(cell)}/${basename(file)}`
      let clean: string | undefined
      files.set(path, () => (clean ??= cleanVersionOf(file, trial)))
      return path
    })
    const outcome = outcomeOf(trial, silent.includes(cell.arm))
    return { ...cell, run, mock: false, ...outcome, ...identityOf(trial, outcome.status), attachments }
  })
  const plans = [...groupBy(records, ({ suite }) => suite)].map(([suite, own]) => planOf(run, suite, own))
  return { plans: withUnfinished(plans, records, job), records, attachment: (path) => files.get(path)?.() }
}

/** A kill can leave an empty result, which says no more than none. */
function foldersWithResults(parent: string): string[] {
  return entriesOf(parent).filter((folder) => Boolean(attempt(() => statSync(join(folder, RESULT)).size)))
}

function entriesOf(parent: string): string[] {
  return readdirSync(parent).map((name) => join(parent, name))
}

/** A job may come from anyone, so a link that leaves the trial's folder is passed over. */
function shownFiles(folder: string): string[] {
  return SHOWN_FILES.map((name) => join(folder, name))
    .filter((file) => kindOf(file) === 'file' && statSync(file).size <= LIMIT.maxBytes)
    .filter((file) => realpathSync(file).startsWith(realpathSync(folder) + sep))
}

function cleanVersionOf(file: string, { config }: HarborTrial): string {
  const text = readFileSync(file, 'utf8')
  const clean = withoutSecrets(text, config)
  if (clean === text) return file
  const copy = join(makeScratch('attachment'), basename(file))
  writeFileSync(copy, clean)
  return copy
}

function identityOf(trial: HarborTrial, status: TrialRecord['status']): Partial<TrialRecord> {
  const { agent_info: agent, config, task_checksum } = trial
  return {
    model: agent.model_info?.name,
    settings: { agent: agent.name, ...(agent.version && { version: agent.version }) },
    conditions: {
      timeoutMultiplier: config?.agent_timeout_multiplier ?? config?.timeout_multiplier ?? 1,
      ...(config?.agent?.override_timeout_sec && { agentTimeout: config.agent.override_timeout_sec }),
      ...(config?.agent?.max_timeout_sec && { longestAgentTimeout: config.agent.max_timeout_sec }),
    },
    // An agent that was never installed has no version.
    ...(status !== 'errored' && {
      hashes: { task: task_checksum ?? trial.task_name, arm: fingerprint([setUpOf(trial), agent.version ?? '']) },
    }),
  }
}

function planOf(run: string, suite: string, records: readonly TrialRecord[]): Plan {
  const distinct = (names: string[]): string[] => [...new Set(names)].toSorted(compareText)
  const isRate = records.every(({ metrics }) => (metrics['reward'] ?? 0) >= 0 && (metrics['reward'] ?? 0) <= 1)
  return {
    run,
    suite,
    instrument: null,
    tasks: distinct(records.map(({ task }) => task)).map((id) => ({ id })),
    arms: distinct(records.map(({ arm }) => arm)).map((name) => ({ name, external: true })),
    repeats: records.reduce((most, { repeat }) => Math.max(most, repeat + 1), 0),
    metrics: {
      reward: { better: 'higher', scale: isRate ? 'rate' : 'count' },
      ...harnessMetrics,
      wallTime: { better: 'lower', scale: 'ratio', label: 'wall time (s)' },
    },
  }
}

/** A job that stopped early does not name the tasks that it never reached. They still make it partial. */
function withUnfinished(plans: Plan[], records: readonly TrialRecord[], job: string): Plan[] {
  const [first, ...others] = plans
  const summary = join(job, RESULT)
  if (!first || !existsSync(summary)) return plans
  const known = records.length + blocksWithout(records, plans).flatMap(({ arms }) => arms).length
  const unknown = (readJson(summary, jobSchema, LIMIT).n_total_trials ?? 0) - known
  const length = Math.min(Math.ceil(unknown / (first.arms.length * first.repeats)), MOST_UNREACHED)
  const unreached = Array.from({ length }, (_, index) => ({ id: `not reached ${index + 1}` }))
  return [{ ...first, tasks: [...first.tasks, ...unreached] }, ...others]
}
