import { jsonText } from '../../files/index.js'
import {
  runSettings,
  suiteOptions,
  versioned,
  type Experiment,
  type Score,
  type Trial,
} from '../../experiment/index.js'
import { defaultModelName } from '../../model/index.js'
import { clipText, fingerprint } from '../../text/index.js'
import { isolationFor, modeForOwnCode, type SandboxMode } from '../../workspace/index.js'
import type { EditFormat } from '../outcome.js'
import { EXAMPLE_VERSION } from '../prompts.js'
import { whyWrong } from './behaviour.js'
import { EditConversation } from './conversation.js'
import { classifyTrial, type EditsDetail, type FinalState } from './detail.js'
import { mockPasses, mockReply } from './mock.js'
import { editsOptionsSchema } from './options.js'
import { drawTasks, loadPool, type EditTask } from './pool.js'

const RAW_BLOCK_KEPT = 600

/** What every experiment of a run shares: one draw, and one way to judge it. */
export interface Battery {
  tasks: EditTask[]
  pool: string
  /** From `--models`. */
  models: string[] | undefined
  sandbox: SandboxMode
  isolation: string
  /** Checks under way or done, by task and files. Most right answers are the same bytes, and need one check. */
  checks: Map<string, Promise<string | undefined>>
}

export interface EditArm {
  format: EditFormat
  /** Default: the run's. */
  model?: string | undefined
}

/** Draws by the run's seed and flags. A task that `--task` names runs whether or not the draw has it. */
export async function drawBattery(usualSize: number): Promise<Battery> {
  const { pool: path, models, full, draw, sandbox: asked } = suiteOptions(editsOptionsSchema)
  const { seed, taskIds, mock } = runSettings()
  const sandbox = mock && path === undefined ? await modeForOwnCode(asked) : asked
  const { tasks, hash } = loadPool(path)
  const size = Math.min(tasks.length, taskIds ? Infinity : (draw ?? (full ? Infinity : usualSize)))
  const isolation = await isolationFor(sandbox)
  return {
    tasks: drawTasks(tasks, size, seed),
    pool: hash,
    models: models && [...new Set(models)],
    sandbox,
    isolation,
    checks: new Map(),
  }
}

/** A trial passes when the files behave, with whatever repairs the loop allowed. `strictPassRaw` allows none. */
export function editExperiment(
  battery: Battery,
  arms: Record<string, EditArm>,
): Experiment<EditTask, EditTrial, EditTrial> {
  const run = versioned('edits arm 1', (_task: EditTask, _trial: Trial, edit: EditTrial) => edit.run())
  return {
    tasks: battery.tasks,
    arms: Object.fromEntries(
      Object.entries(arms).map(([name, arm]) => [
        name,
        { run, model: arm.model, settings: { format: arm.format }, version: EXAMPLE_VERSION },
      ]),
    ),
    prepare: (task, trial) => {
      const arm = arms[trial.arm]
      if (!arm) throw new Error(`${trial.arm} is not an arm of this edit experiment.`)
      return new EditTrial(battery, arm, task, trial)
    },
    score: versioned('edits score 1', (edit) => edit.score()),
    metrics: {
      strictPassRaw: { better: 'higher', scale: 'rate', label: 'strict pass, raw' },
      repairs: { better: 'lower', label: 'replies repaired or refused' },
      tokens: { better: 'lower', scale: 'ratio' },
    },
    conditions: { isolation: battery.isolation },
    tokensPerTrial: 1500,
    mock: (_request, _task, _trial, edit) => edit?.mockReply() ?? '',
    mockPasses: (task, { repeat }) => mockPasses(task, repeat),
  }
}

export class EditTrial {
  private readonly battery: Battery
  private readonly arm: EditArm
  private readonly task: EditTask
  private readonly trial: Trial
  private readonly conversation: EditConversation

  constructor(battery: Battery, arm: EditArm, task: EditTask, trial: Trial) {
    this.battery = battery
    this.arm = arm
    this.task = task
    this.trial = trial
    this.conversation = new EditConversation(task, arm.format)
  }

  async run(): Promise<this> {
    try {
      await this.conversation.run(this.trial.chat, this.trial.seed)
      return this
    } finally {
      // A throw skips the scorer, and must still count as a raw miss with its replies kept.
      this.record('unfinished')
    }
  }

  async score(): Promise<Score> {
    const reason = await this.check()
    this.record(reason === undefined ? 'right' : 'wrong')
    return { passed: reason === undefined, reason }
  }

  async scoreRaw(): Promise<Score> {
    const score = await this.score()
    const slip = this.conversation.replies.find(({ outcome }) => outcome !== 'strict')
    return score.passed && slip ? { passed: false, reason: `A reply in turn ${slip.turn} was ${slip.outcome}.` } : score
  }

  mockReply(): string {
    return mockReply(this.task, this.arm.format, this.trial.repeat, this.conversation)
  }

  private check(): Promise<string | undefined> {
    const { checks, sandbox } = this.battery
    const key = fingerprint([this.task.id, this.conversation.files])
    const check =
      checks.get(key) ?? whyWrong(this.task, this.conversation.files, { sandbox, signal: this.trial.signal })
    checks.set(key, check)
    check.catch(() => checks.delete(key))
    return check
  }

  private record(ending: FinalState): void {
    const { loop, replies, remindersSent } = this.conversation
    const errorClass = classifyTrial(replies, ending)
    const slip = loop.attempts.find(({ result }) => result.outcome !== 'strict')
    const detail: EditsDetail = {
      schemaVersion: 1,
      model: this.arm.model ?? (this.trial.mock ? 'mock' : (runSettings().model ?? defaultModelName(process.env))),
      format: this.arm.format,
      exampleVersion: EXAMPLE_VERSION,
      pool: this.battery.pool,
      instructions: this.task.turns.map(({ request }) => clipText(request)),
      replies,
      reminders: remindersSent,
      errorClass,
      rawBlock: (slip?.result.outcome === 'refused' ? slip.result.rawBlock : slip?.raw)?.slice(0, RAW_BLOCK_KEPT),
    }
    this.trial.describe(detail)
    this.trial.measure({ strictPassRaw: Number(errorClass === null), repairs: loop.repairCount })
    const kept = replies.map((note, index) => ({ ...note, raw: loop.attempts[index]?.raw }))
    this.trial.attach('replies.json', jsonText({ schemaVersion: 1, replies: kept }))
    this.trial.attach('diff.patch', this.conversation.diff)
  }
}
