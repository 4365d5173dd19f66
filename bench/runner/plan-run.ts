import { existsSync } from 'node:fs'
import { join } from 'node:path'
import {
  blocksWithout,
  continuePlans,
  inRunningOrder,
  newRunId,
  readRun,
  requireArms,
  requireGatedArms,
  requireModelFor,
  requirePrices,
  runFiles,
  type TrialGroup,
  type Plan,
  type RunData,
} from '../experiment/index.js'
import { InputError } from '../files/index.js'
import { sum } from '../stats/index.js'
import { groupBy } from '../text/index.js'
import { shownPath } from './conclude.js'
import type { Planned } from './vitest/protocol.js'
import type { RunRequest } from './request.js'

/** The plans of the run that `--replay` names. */
export function recordedPlans({ settings: { replay } }: RunRequest): Plan[] {
  if (replay === undefined) return []
  const { plans } = readRun(replay)
  if (existsSync(join(replay, runFiles.replies))) return plans
  throw new InputError(
    `${shownPath(replay)}: this run saved no model replies, so it cannot be replayed. Name the folder of a live run.`,
  )
}

/** The settings that the suites load under. What was not given comes from the run being resumed or replayed. */
export function settingsFor(
  { settings, seedGiven }: RunRequest,
  earlier: RunData | undefined,
  recorded: Plan[],
): RunRequest['settings'] {
  const source = earlier?.plans ?? recorded
  const bills = earlier?.records.flatMap(({ bill, budgeted }) => budgeted ?? bill ?? []) ?? []
  return {
    ...settings,
    run: earlier?.plans[0]?.run ?? newRunId(),
    seed: seedGiven ? settings.seed : (source[0]?.seed ?? settings.seed),
    repeats: settings.repeats ?? (settings.onlyRepeat === undefined ? undefined : settings.onlyRepeat + 1),
    earlierRepeats: Object.fromEntries(source.map(({ suite, repeats }) => [suite, repeats])),
    model: settings.model ?? recorded[0]?.model,
    resumed: earlier !== undefined,
    spent: {
      tokens: sum(bills.map(({ tokens }) => tokens ?? 0)),
      costUsd: sum(bills.map(({ costUsd }) => costUsd ?? 0)),
    },
  }
}

/** Checks what the suites planned against what was asked, and gives the plans and the trials left to run. */
export function planRun(
  loaded: Planned,
  request: RunRequest,
  earlier: RunData | undefined,
  recorded: Plan[],
): { plans: Plan[]; groups: TrialGroup[] } {
  const { settings, command } = request
  const selected = loaded.plans.filter(({ tasks }) => tasks.length > 0)
  requireSelection(selected, loaded.armNames, request)
  const fresh = selected.map((plan) => ({ ...plan, command, replayOf: recorded[0]?.run }))
  const plans = earlier ? continuePlans(earlier, fresh, shownPath(settings.out)) : fresh
  if (!request.dryRun && request.queue === undefined) requireModelFor(plans, settings)
  requirePrices(plans, settings)
  const done = earlier?.records.filter(({ status }) => status !== 'errored') ?? []
  const bySuite = groupBy(blocksWithout(done, plans), ({ suite }) => suite)
  return { plans, groups: [...bySuite.values()].flatMap((groups) => inRunningOrder(groups, settings.seed)) }
}

function requireSelection(plans: readonly Plan[], armNames: string[], { settings }: RunRequest): void {
  const unknown = settings.taskIds?.find((wanted) => !plans.some(({ tasks }) => tasks.some(({ id }) => id === wanted)))
  if (unknown !== undefined) {
    const cure = unknown.includes(',') ? 'Give --task once for each id' : 'Give the whole id, as a report shows it'
    throw new InputError(`--task: the selected suites have no task with the id ${unknown}. ${cure}.`)
  }
  if (plans.length === 0) throw new InputError('The selection holds no task, so there is nothing to run. Widen it.')
  if (new Set(settings.arms).size < (settings.arms?.length ?? 0))
    throw new InputError('--arms names an arm twice. Name each once.')
  requireArms(settings.arms, armNames, '--arms')
  const running = plans.flatMap(({ arms }) => arms.map(({ name }) => name))
  requireGatedArms(settings.gates, running)
  for (const { gates = {} } of plans) requireGatedArms(gates, armNames)
}
