import { z } from 'zod'
import { InputError, parseValue, readBytes } from '../../files/index.js'
import { defaultModelName } from '../../model/index.js'
import { canonicalJson, fingerprint, secretRedactor, sha256 } from '../../text/index.js'
import { requireOrderableNames } from './names.js'
import type { ArmDefinition, Experiment, Task } from './definition.js'
import { ownCopy } from './own-copy.js'
import { harnessMetrics, metricSpecSchema, planSchema, type Plan } from '../plan/plan.js'
import { conditionsFor, storable, withoutSecret } from './conditions.js'
import { plainValuesSchema, type Cell, type PlainValues, type TrialRecord } from '../record.js'
import { gatesSchema, type Settings } from './settings.js'
import { codeStamp } from './versions.js'
import { taskText } from '../store/transcript.js'
import { runTrial, type TrialHost } from '../trial/run.js'

const DEFAULT_TIMEOUT_SECONDS = 600

/** An experiment under a run's settings, without its type parameters, so that a run can hold several. */
export interface Suite {
  name: string
  /** Every arm, selected or not. */
  armNames: string[]
  plan: () => Plan
  taskHash: (id: string) => string | undefined
  beforeTrials: (taskIds: readonly string[], signal: AbortSignal) => Promise<void>
  /** Gives no record when the run was halted under it. */
  run: (cell: Cell, host: TrialHost) => Promise<TrialRecord | undefined>
  mockPasses: (cell: Cell) => boolean | undefined
}

const callable = z.custom((value) => typeof value === 'function', 'expected a function')

const experimentSchema = z.object({
  tasks: z.array(z.object({ id: z.string().min(1) })),
  arms: z
    .record(
      z.string().regex(/^[^,]+$/),
      z.union(
        [callable, z.object({ run: callable, settings: plainValuesSchema.optional() })],
        'expected a function, or {run}',
      ),
    )
    .refine((arms) => Object.keys(arms).length > 0, 'give at least one arm'),
  score: callable,
  metrics: z.record(z.string(), metricSpecSchema.strict()).optional(),
  repeats: z.int().min(1).optional(),
  timeout: z.number().positive().optional(),
  conditions: plainValuesSchema.optional(),
  gates: gatesSchema.optional(),
})

export function defineSuite<T extends Task, Output, Context>(
  name: string,
  experiment: Experiment<T, Output, Context>,
  settings: Settings,
): Suite {
  const where = `experiment ${JSON.stringify(name)}`
  parseValue(name, z.string().min(1), `the name of ${where}`)
  requireOrderableNames(experiment.arms, where, { ordered: (settings.arms ?? experiment.defaultArms) !== undefined })
  parseValue(experiment, experimentSchema, where)
  const scorer = codeStamp(experiment.score)
  const tasks = tasksById(experiment.tasks, where)
  const model = experiment.model ?? settings.model ?? defaultModelName(process.env)
  const timeout = settings.timeout ?? experiment.timeout ?? DEFAULT_TIMEOUT_SECONDS
  const conditions: PlainValues = { ...storable(experiment.conditions), timeout }
  const arms = new Map(
    Object.entries(experiment.arms).map(([armName, given]) => {
      const arm = { ...(typeof given === 'function' ? { run: given } : given) }
      const own = arm.model ?? model
      const parts = armFingerprint({ ...arm, model: own }, settings)
      return [armName, { arm, model: own, parts, hash: fingerprint(parts) }]
    }),
  )
  const hashes = new Map<T, string>()
  const hashOf = (task: T): string => {
    const hash = hashes.get(task) ?? hashTask(experiment.content?.(task) ?? task, `${where}, task ${task.id}`)
    hashes.set(task, hash)
    return hash
  }
  const find = <Value>(map: Map<string, Value>, key: string): Value => {
    const value = map.get(key)
    if (value === undefined) throw new InputError(`${where} has no task or arm named ${key}.`)
    return value
  }

  return {
    name,
    armNames: [...arms.keys()],
    taskHash: (id) => (tasks.has(id) ? hashOf(find(tasks, id)) : undefined),
    mockPasses: (cell) => experiment.mockPasses?.(find(tasks, cell.task), cell),
    beforeTrials: async (ids, signal) =>
      experiment.beforeTrials?.(
        ids.map((id) => find(tasks, id)),
        signal,
      ),
    plan: () => {
      const named = settings.arms?.filter((arm) => arms.has(arm)) ?? []
      const planned = named.length > 0 ? named : (experiment.defaultArms ?? [...arms.keys()])
      const repeats = experiment.deterministic
        ? 1
        : (settings.repeats ?? settings.earlierRepeats?.[name] ?? experiment.repeats ?? 1)
      const clean = secretRedactor()
      const plan: Plan = {
        run: settings.run,
        suite: name,
        instrument: experiment.instrument ?? null,
        tasks: experiment.tasks
          .filter(({ id }) => settings.taskIds?.includes(id) ?? true)
          .map((task) => ({
            id: task.id,
            hash: hashOf(task),
            group: experiment.group?.(task),
            skip: experiment.skip?.(task) || undefined,
            text: experiment.instrument === undefined ? taskText(task, clean) : undefined,
          })),
        arms: planned.map((arm) => ({
          name: arm,
          model: find(arms, arm).model,
          external: find(arms, arm).arm.external,
          fingerprint: find(arms, arm).parts,
        })),
        repeats,
        onlyRepeat: experiment.deterministic ? undefined : settings.onlyRepeat,
        metrics: { ...harnessMetrics, ...experiment.metrics },
        seed: settings.seed,
        mock: settings.mock,
        model,
        conditions: conditionsFor(
          conditions,
          planned.map((arm) => find(arms, arm).arm),
        ),
        scorer,
        gates: experiment.gates,
        tokensPerTrial: experiment.tokensPerTrial,
        shard: settings.shard,
        chosenBy: experiment.chosenBy,
      }
      // What group() or skip() gave is stored, and must be readable afterwards.
      const checked = parseValue(plan, planSchema, where)
      for (const task of checked.tasks) {
        task.group &&= withoutSecret(task.group)
        task.skip &&= clean(task.skip)
      }
      return checked
    },
    run: (cell, host) => {
      const task = find(tasks, cell.task)
      const { arm, model: armModel, hash } = find(arms, cell.arm)
      const limit = settings.timeout ?? experiment.timeoutOf?.(task) ?? timeout
      const stamps = {
        model: armModel,
        timeout: limit,
        conditions: conditionsFor({ ...conditions, timeout: limit }, [arm]),
        hashes: { task: hashOf(task), arm: hash, scorer },
      }
      return runTrial({ cell, task: ownCopy(task), arm, experiment, settings, ...stamps }, host)
    },
  }
}

function tasksById<T extends Task>(tasks: readonly T[], where: string): Map<string, T> {
  const byId = new Map<string, T>()
  for (const task of tasks) {
    if (byId.has(task.id)) throw new InputError(`${where}: two tasks have the id ${task.id}. Give each its own.`)
    byId.set(task.id, task)
  }
  return byId
}

function hashTask(content: unknown, where: string): string {
  try {
    return fingerprint(content)
  } catch (cause) {
    throw new InputError(`${where}: the task refers to itself, so it has no hash. Give the experiment \`content\`.`, {
      cause,
    })
  }
}

function armFingerprint<T extends Task, Output, Context>(
  arm: ArmDefinition<T, Output, Context>,
  settings: Settings,
): Record<string, string> {
  const { temperature, maxTokens, extraBody } = settings
  const values = { ...arm.settings, model: arm.model, version: arm.version, temperature, maxTokens, extraBody }
  return Object.fromEntries([
    ['source', codeStamp(arm.run)],
    ...Object.entries(values).flatMap(([part, value]) => {
      if (value === undefined) return []
      const text = canonicalJson(value)
      const showable = text.length <= 60 && part !== 'extraBody' && secretRedactor()(text) === text
      return [[part, showable ? text : fingerprint(text)]]
    }),
    ...(arm.files ?? []).map((path, index) => [
      `file ${index + 1} (${path.split('/').at(-1)})`,
      sha256(readBytes(path, { what: "arm's file" })).slice(0, 16),
    ]),
  ])
}
