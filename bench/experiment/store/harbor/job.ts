import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { basename, join, sep } from 'node:path'
import { z } from 'zod'
import { kindOf, MEBIBYTE, readJson } from '../../../files/index.js'
import { compareText, fingerprint, groupBy } from '../../../text/index.js'
import { harnessMetrics, type Plan } from '../../plan/plan.js'
import { blocksWithout } from '../../plan/schedule.js'
import { cellKey, type TrialRecord } from '../../record.js'
import { trialFolder } from '../files.js'
import type { RunData } from '../journal.js'
import { harborTrialSchema, outcomeOf, type HarborTrial } from './trial.js'

const RESULT = 'result.json'
const LIMIT = { what: 'Harbor result', maxBytes: 200 * MEBIBYTE }
const MOST_UNREACHED = 10_000
const SHOWN_FILES = ['agent/trajectory.json', 'verifier/test-stdout.txt']

const jobSchema = z.object({ n_total_trials: z.int().optional() })

interface FoundTrial extends HarborTrial {
  folder: string
}

export interface HarborJob extends RunData {
  /** The file that each attachment's path stands for. */
  files: Map<string, string>
}

export function isHarborJob(folder: string): boolean {
  return kindOf(folder) === 'folder' && trialFolders(folder).length > 0
}

/** A job's trials as records: a suite for each dataset, and an arm for each agent and model. */
export function readHarborJob(job: string): HarborJob {
  const trials = trialFolders(job)
    .map((folder): FoundTrial => ({ ...readJson(join(folder, RESULT), harborTrialSchema, LIMIT), folder }))
    .toSorted((a, b) => compareText(a.started_at ?? '', b.started_at ?? '') || compareText(a.folder, b.folder))
  // Runs are ordered by id, so the earliest job gives the baseline.
  const run = `harbor-${trials[0]?.started_at ?? ''}-${fingerprint(trials.map(({ folder }) => basename(folder)))}`
  const armOf = armNames(trials)
  const files = new Map<string, string>()
  const attempts = new Map<string, number>()
  const records = trials.map((trial): TrialRecord => {
    const first = { suite: trial.source || 'harbor', task: trial.task_name, arm: armOf(trial), repeat: 0 }
    const cell = { ...first, repeat: attempts.get(cellKey(first)) ?? 0 }
    attempts.set(cellKey(first), cell.repeat + 1)
    const shown = shownFiles(trial.folder).map((file): [string, string] => [
      `${trialFolder(cell)}/${basename(file)}`,
      file,
    ])
    for (const [path, file] of shown) files.set(path, file)
    return {
      ...cell,
      run,
      mock: false,
      ...outcomeOf(trial),
      ...identityOf(trial),
      attachments: shown.map(([path]) => path),
    }
  })
  const plans = [...groupBy(records, ({ suite }) => suite)].map(([suite, own]) => planOf(run, suite, own))
  return { plans: withUnfinished(plans, records, job), records, files }
}

function trialFolders(job: string): string[] {
  const folders = readdirSync(job).map((name) => join(job, name))
  return folders.filter((folder) => existsSync(join(folder, RESULT)))
}

/** A job may come from anyone, so a link that leaves the trial's folder is passed over. */
function shownFiles(folder: string): string[] {
  const files = SHOWN_FILES.map((name) => join(folder, name)).filter((file) => kindOf(file) === 'file')
  return files.filter((file) => realpathSync(file).startsWith(realpathSync(folder) + sep))
}

/** Only a hash of the agent's options is kept, since they may hold keys. */
function setUpOf({ agent_info, config }: HarborTrial): string {
  return fingerprint([agent_info.name, agent_info.model_info?.name, config?.agent])
}

/** `codex/gpt-5`, and `codex/gpt-5 #2` for the same pair with other options. */
function armNames(trials: readonly HarborTrial[]): (trial: HarborTrial) => string {
  const nameOf = ({ agent_info }: HarborTrial): string =>
    [agent_info.name, agent_info.model_info?.name].filter(Boolean).join('/')
  const setUps = new Map(
    [...groupBy(trials, nameOf)].map(([name, own]) => [name, [...new Set(own.map(setUpOf))].toSorted()]),
  )
  return (trial) => {
    const index = setUps.get(nameOf(trial))?.indexOf(setUpOf(trial)) ?? 0
    return index > 0 ? `${nameOf(trial)} #${index + 1}` : nameOf(trial)
  }
}

function identityOf(trial: HarborTrial): Partial<TrialRecord> {
  const { agent_info: agent, config, task_checksum } = trial
  return {
    model: agent.model_info?.name,
    settings: { agent: agent.name, ...(agent.version && { version: agent.version }) },
    conditions: { timeoutMultiplier: config?.agent_timeout_multiplier ?? config?.timeout_multiplier ?? 1 },
    hashes: { task: task_checksum ?? trial.task_name, arm: setUpOf(trial) },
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
