import { existsSync } from 'node:fs'
import { distrustVariables, fingerprint } from '../text/index.js'
import { runSettings, versioned, type Experiment, type Settings, type Trial } from '../experiment/index.js'
import { Fault, InputError, parseValue } from '../files/index.js'
import { defaultModelName } from '../model/index.js'
import { isolationFor, modeForOwnCode } from '../workspace/index.js'
import type { AgentSettings } from '../agents/index.js'
import { armFromSpec, asControlFor, readyArm, type IntentArm, type ReadyArm } from './arm.js'
import { Attempt, type Panel } from './attempt.js'
import { explainTrial } from './measure/explain.js'
import { editMetrics, intentMetrics } from './measure/metrics.js'
import { withExtraChecks } from './measure/signal.js'
import { structureMetrics } from './measure/structure.js'
import { MOCK_TURNS, mockReply } from './mock/replies.js'
import { conductOf, isBundled } from './mock/scripts.js'
import { intentOptionsSchema, type IntentOptions, type IntentSettings } from './options.js'
import { judgePrompt, userPrompt } from './prompts.js'
import {
  contentReader,
  fixtureNameOf,
  imageIdentities,
  mountPath,
  Proofs,
  selectTasks,
  warnIfUnconfined,
  whySkipped,
  Workbench,
  type IntentTask,
} from '../tasks/index.js'

export interface IntentDesign extends Omit<IntentOptions, 'tasks' | 'arm'> {
  /** A folder of task files, or tasks from `loadTasks`. Default: the bundled ones. */
  tasks?: string | readonly IntentTask[]
  /** The first is the baseline. */
  arms: Record<string, IntentArm>
  /** The arms that run without `--arms`; default all. */
  defaultArms?: string[]
}

/** Rough figures for the estimate that a live run prints first. */
const TOKENS = { arm: 20_000, judge: 2000 }

/** Every check has a limit of its own, and so has the judge's request. */
const NO_SCORE_LIMIT = 86_400

/** The experiment in which arms change a repository on request. The run's flags and config win over `design`. */
export async function intentExperiment(
  design: IntentDesign,
  run: Settings = runSettings(),
): Promise<Experiment<IntentTask, Attempt, Attempt>> {
  const settings = settingsFrom(design, run)
  distrustVariables(settings.agentEnv)
  const { arms, defaultArms } = await armsFrom(
    design,
    {
      ...settings,
      mock: run.mock,
      prices: run.prices,
      budgetUsd: run.budgetUsd,
      budgetTokens: run.budgetTokens,
    },
    ownAgentOnly(design, run),
  )
  const named = run.arms?.filter((name) => arms.has(name)) ?? []
  const running = (named.length > 0 ? named : defaultArms).flatMap((name) => arms.get(name) ?? [])
  for (const { agent } of running) await agent.check?.()
  const edits = running.some(({ settings: shown }) => 'editTool' in shown)
  const { tasks, chosenBy } = selectTasks(
    typeof design.tasks === 'object' ? design.tasks : undefined,
    settings,
    run.taskIds,
  )
  const panel = panelFrom(settings, running, run)
  const isOwnCode = run.mock && tasks.every(isBundled) && running.every(({ agent }) => agent.kind === 'built-in')
  const sandbox = isOwnCode ? await modeForOwnCode(settings.sandbox) : settings.sandbox
  const place = { ...settings, sandbox, out: run.out }
  const proofs = new Proofs({ ...place, mock: run.mock, concurrency: run.concurrency })
  const images = await imageIdentities(
    tasks.filter(({ id }) => run.taskIds?.includes(id) ?? true),
    { ...place, dryRun: run.dryRun },
  )
  const armOf = ({ arm }: Pick<Trial, 'arm'>): ReadyArm => required(arms.get(arm))

  return {
    instrument: 'intent',
    tasks,
    arms: Object.fromEntries(
      [...arms].map(([name, { agent, model, settings: shown, version }]) => [
        name,
        {
          run: versioned('intent arm 1', (_task: IntentTask, _trial: Trial, attempt: Attempt) =>
            required(attempt).run(),
          ),
          model,
          settings: shown,
          version,
          external: agent.spendsOutside,
          notApplied: agent.kind === 'external' ? ['maxTurns', 'commandTimeout'] : undefined,
        },
      ]),
    ),
    defaultArms,
    chosenBy,
    beforeTrials: async (due, signal) => {
      if (sandbox === settings.sandbox) await warnIfUnconfined(sandbox)
      await proofs.prove(due, signal)
    },
    prepare: async (task, trial) => {
      if (sandbox === settings.sandbox) await warnIfUnconfined(sandbox)
      const workbench = await Workbench.open(task, place, trial.signal)
      const attempt = new Attempt(armOf(trial), workbench, trial, panel, proofs.of(task))
      trial.defer(() => attempt.close())
      trial.defer(() => workbench.services.stop())
      await attempt.prepare()
      // Before the arm's clock starts.
      await workbench.services.start('agent', trial.signal)
      return attempt
    },
    score: versioned('intent score 1', (attempt) => attempt.score()),
    explain: (attempt, end) => explainTrial(attempt.evidence, end),
    timeoutOf: (task) => task.timeout,
    // Harbor grades what an agent has done by then. A rubric would need a model.
    atTimeLimit: ({ oracle }, attempt) => (oracle.verifier && oracle.rubric.length === 0 ? attempt : undefined),
    scoreTimeout: NO_SCORE_LIMIT,
    metrics: withExtraChecks(
      { ...intentMetrics, ...(edits && editMetrics), ...(await structureMetrics(tasks)) },
      settings.check,
    ),
    conditions: await conditionsOf(place, panel),
    content: contentReader(place, images),
    group: fixtureNameOf,
    skip: (task) => whySkipped(task) ?? proofs.problemOf(task),
    tokensPerTrial: estimateTokens(running, panel),
    mock: (request, task, trial) => mockReply(request, task, conductOf(task, armOf(trial), trial.repeat)),
    mockPasses: (task, trial) => {
      const arm = armOf(trial)
      const isScripted = arm.isScripted && isBundled(task) && settings.maxTurns >= MOCK_TURNS
      return isScripted ? conductOf(task, arm, trial.repeat) === 'solves' : undefined
    },
  }
}

function required<Value>(value: Value | undefined): Value {
  if (value === undefined)
    throw new Fault(
      'task',
      'An intent arm must run in its own experiment, with the context that its `prepare` returns.',
    )
  return value
}

function settingsFrom({ tasks, ...design }: IntentDesign, { options }: Settings): IntentSettings {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined))
  const folder = typeof tasks === 'string' ? tasks : undefined
  const settings = parseValue({ ...design, tasks: folder, ...given }, intentOptionsSchema, 'options')
  const absent = settings.agentMount.find((path) => !existsSync(mountPath(path)))
  if (absent !== undefined) throw new InputError(`--agent-mount ${absent}: it does not exist. Check the path.`)
  const misnamed = settings.agentEnv.find((name) => !/^\w+$/.test(name))
  if (misnamed !== undefined)
    throw new InputError('--agent-env takes the name of a variable, with no value. Export it first.')
  return settings
}

/** The settings that the user has given, of those that no preset or command can follow. */
function ownAgentOnly(design: IntentDesign, run: Settings): string[] {
  const builtIn = (['maxTurns', 'commandTimeout', 'editTool'] as const).filter(
    (key) => (run.options[key] ?? design[key]) !== undefined,
  )
  return [
    ...(['model', 'temperature', 'maxTokens', 'extraBody'] as const).filter((key) => run[key] !== undefined),
    ...builtIn,
  ]
}

/** Arms from flags run in place of the suite's, which `--arms` can still name. */
async function armsFrom(
  design: IntentDesign,
  settings: IntentSettings & AgentSettings,
  ownOnly: readonly string[],
): Promise<{ arms: Map<string, ReadyArm>; defaultArms: string[] }> {
  const specs = settings.arm ?? []
  const names = specs.map(({ name }) => name)
  const twice = names.find((name, index) => names.indexOf(name) < index)
  if (twice !== undefined) throw new InputError(`Two arms are named ${twice}. Give each its own name.`)
  const all = new Map([...Object.entries(design.arms), ...specs.map((spec) => [spec.name, armFromSpec(spec)] as const)])
  const arms = new Map<string, ReadyArm>()
  for (const [name, arm] of all) arms.set(name, await readyArm(name, arm, settings, ownOnly))
  const ready = [...arms.values()]
  for (const [name, arm] of arms)
    arms.set(
      name,
      asControlFor(
        ready.filter((other) => other !== arm),
        arm,
      ),
    )
  return { arms, defaultArms: names.length > 0 ? names : (design.defaultArms ?? [...arms.keys()]) }
}

/** The judge defaults to the run's model, never to an arm's own, so that every arm meets the same one. */
function panelFrom({ judge, judgeModel, userModel }: IntentSettings, arms: readonly ReadyArm[], run: Settings): Panel {
  const judged = judge !== false && (judgeModel !== undefined || arms.some((arm) => arm.callsModel))
  const fallback = run.model ?? defaultModelName()
  const model = run.mock ? 'mock' : (judgeModel ?? fallback)
  return { judge: judged ? model : undefined, user: userModel, fallback }
}

function estimateTokens(arms: readonly ReadyArm[], { judge }: Panel): number {
  return (arms.some((arm) => arm.callsModel) ? TOKENS.arm : 0) + (judge === undefined ? 0 : TOKENS.judge)
}

async function conditionsOf(
  settings: IntentSettings,
  { judge, user }: Panel,
): Promise<Record<string, string | number>> {
  const { sandbox, maxTurns, commandTimeout, ignore, allowHost, check = {} } = settings
  return {
    isolation: await isolationFor(sandbox),
    judge: judge === undefined ? 'none' : `${judge} (${judgePrompt.version})`,
    user: user === undefined ? 'fixed answer' : `${user} (${userPrompt.version})`,
    maxTurns,
    commandTimeout,
    ...(allowHost.length > 0 && { allowHost: allowHost.toSorted().join(' ') }),
    ...(ignore.length > 0 && { ignore: ignore.join(' ') }),
    ...Object.fromEntries(Object.entries(check).map(([name, line]) => [`check ${name}`, fingerprint(line)])),
  }
}
