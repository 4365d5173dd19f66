import { setImmediate } from 'node:timers/promises'
import { codeOf, Fault, messageOf, StorageError } from '../../files/index.js'
import type { CallCost, ChatModel, MockScript } from '../../model/index.js'
import { redact } from '../../text/index.js'
import type { ArmDefinition, Experiment, Metrics, Task, Trial } from '../define/definition.js'
import type { Explanation } from '../explanation.js'
import { isMeasured, type Cell, type PlainValues, type TrialRecord } from '../record.js'
import { seedFor } from '../plan/schedule.js'
import type { Settings } from '../define/settings.js'
import type { Replies } from '../store/replies.js'
import { UNFINISHED } from '../store/journal.js'
import { ChatLog } from './chat-log.js'
import { Clock } from './clock.js'
import { Conversation } from './conversation.js'
import { TrialBill } from './meter.js'
import { Notes, parseScore } from './notes.js'
import { outageIn } from './outage.js'

/** How long code that was told to stop gets to end its processes and leave its notes. */
const GRACE_MS = 2000
const SHORTEST_SCORE_SECONDS = 30
const STORAGE_CODES = new Set(['ENOSPC', 'EDQUOT'])

/** What a trial needs from its run. */
export interface TrialHost {
  /** Calls `stop` when the run halts, until the returned function is called. */
  onHalt: (stop: (reason: Error) => void) => () => void
  readonly halted: boolean
  halt: (cause: Error) => void
  model: (timeout: number, script: MockScript | undefined, name: string) => ChatModel
  replies: Replies | undefined
  /** Throws when no call to this model may start. */
  admitCall: (model: string | undefined, url: string | undefined) => void
  charge: (cell: Cell, cost: CallCost) => void
  /** Keeps the record that stands if the process dies now. `unsaved` says that it holds spending that no saved reply has. On a queue worker, it settles once the queue has the record. */
  keepUnfinished: (record: () => TrialRecord, unsaved: boolean) => Promise<void> | undefined
  /** Saves the files and returns their paths. */
  attach: (cell: Cell, files: Map<string, string>) => string[] | undefined
}

export interface TrialSetup<T extends Task, Output, Context> {
  cell: Cell
  task: T
  arm: ArmDefinition<T, Output, Context>
  experiment: Experiment<T, Output, Context>
  settings: Settings
  model: string
  timeout: number
  conditions: PlainValues
  hashes: NonNullable<TrialRecord['hashes']>
}

type TrialStatus = Pick<TrialRecord, 'status' | 'reason' | 'fault'>

class TimeLimit extends Error {}

export function runTrial<T extends Task, Output, Context>(
  setup: TrialSetup<T, Output, Context>,
  host: TrialHost,
): Promise<TrialRecord | undefined> {
  return new RunningTrial(setup, host).run()
}

class RunningTrial<T extends Task, Output, Context> {
  readonly #setup: TrialSetup<T, Output, Context>
  readonly #host: TrialHost
  #aborter = new AbortController()
  readonly #meter = new TrialBill()
  readonly #notes = new Notes()
  readonly #log = new ChatLog()
  readonly #conversation: Conversation
  readonly #trial: Trial
  #context: Context | undefined
  #clock: Clock | undefined
  #armSeconds: number | undefined
  #timedOut = false
  #abandonStep: ((reason: Error) => void) | undefined

  constructor(setup: TrialSetup<T, Output, Context>, host: TrialHost) {
    this.#setup = setup
    this.#host = host
    const { cell, settings, task, timeout } = setup
    const { mock } = setup.experiment
    const { signal } = this.#aborter
    this.#conversation = new Conversation({
      cell,
      signal,
      modelName: setup.model,
      model: (name) =>
        host.model(timeout, mock && ((request) => mock(request, task, this.#trial, this.#context)), name),
      replies: host.replies,
      meter: this.#meter,
      clock: () => this.#clock,
      settings,
      admit: (model, url) => host.admitCall(model, url),
      charge: (charge) => host.charge(cell, charge),
      onBilled: () => this.#keepBill(),
    })
    this.#trial = {
      arm: cell.arm,
      repeat: cell.repeat,
      seed: seedFor(settings.seed, cell.task, cell.repeat),
      mock: settings.mock,
      signal,
      chat: (request) => this.#log.note(request, this.#conversation.chat(request)),
      gateway: async (options) => {
        const gateway = await this.#conversation.gateway(options)
        this.#trial.defer(() => gateway.close())
        return gateway
      },
      spent: (purpose) => this.#meter.of(purpose),
      spend: (purpose, spending) => {
        this.#meter.addUnsaved(purpose, spending)
        host.charge(cell, spending)
        void this.#keepBill()
      },
      measure: (metrics) => this.#notes.measure(metrics),
      describe: (detail) => this.#notes.describe(detail),
      caution: (words) => this.#conversation.caution(words),
      attach: (name, content) => this.#notes.attach(name, content),
      defer: (cleanUp) => void this.#notes.cleanUps.unshift(cleanUp),
    }
  }

  async run(): Promise<TrialRecord | undefined> {
    const skip = this.#setup.experiment.skip?.(this.#setup.task)
    if (skip) return this.#record({ status: 'skipped', reason: skip })
    const stopListening = this.#host.onHalt((reason) => this.#abort(reason))
    const outcome = await this.#attempt()
    // A halt kills the trial's processes and calls, so whatever came out after it measures the halt, not the arm.
    const cutShort = this.#host.halted
    stopListening()
    await this.#cleanUp()
    // A program's calls are saved nowhere else, and a budget must not forget them.
    if (cutShort && this.#conversation.answeredBy !== undefined)
      return this.#record({ status: 'errored', reason: UNFINISHED })
    if (cutShort) return undefined
    const { fault } = this.#conversation
    if (fault?.stopsRun) this.#host.halt(fault)
    return this.#record(fault ? errored(fault) : outcome)
  }

  async #attempt(): Promise<TrialStatus> {
    const { experiment, task, arm, timeout } = this.#setup
    const trial = this.#trial
    let blame: 'task' | 'arm' | 'scorer' = 'task'
    try {
      if (experiment.prepare) this.#context = await this.#step(() => experiment.prepare?.(task, trial), Infinity)
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- without `prepare`, Context is void
      const context = this.#context as Context
      blame = 'arm'
      const output = await this.#runArm(() => arm.run(task, trial, context), timeout).catch((error: unknown) =>
        this.#leftAtTimeLimit(error, context),
      )
      if (this.#conversation.fault) throw this.#conversation.fault
      blame = 'scorer'
      const limit = experiment.scoreTimeout ?? Math.max(timeout, SHORTEST_SCORE_SECONDS)
      const { passed, reason, metrics, detail } = parseScore(
        await this.#step(() => experiment.score(output, task, trial, context), limit),
      )
      Object.assign(this.#notes.metrics, metrics)
      if (detail) this.#notes.describe(detail)
      return { status: passed ? 'passed' : 'failed', reason }
    } catch (error) {
      this.#haltIfFatal(error)
      if (error instanceof Fault) {
        if (error.stopsRun) this.#conversation.fault ??= error
        return errored(error)
      }
      this.#timedOut = error instanceof TimeLimit
      if (blame === 'arm') {
        const outage = outageIn(error)
        return outage ? errored(outage) : { status: 'failed', reason: messageOf(error) }
      }
      return errored(
        new Fault(blame, `The ${blame === 'task' ? "task's set-up" : 'scorer'} failed: ${messageOf(error)}`),
      )
    }
  }

  async #runArm(work: () => Output | Promise<Output>, limit: number): Promise<Output> {
    // With a turn of the event loop to itself, an arm that never waits is timed before any other trial goes on.
    if (this.#setup.experiment.metrics?.['wallTime']) await setImmediate()
    this.#meter.armRunning = true
    try {
      const output = await this.#step(work, limit)
      // Synchronous work holds the timer back, so the limit is checked again.
      if (this.#clock?.overdue) throw timeLimit(limit)
      return output
    } finally {
      this.#meter.armRunning = false
      this.#armSeconds = Math.round(this.#clock?.elapsedMs ?? 0) / 1000
    }
  }

  #leftAtTimeLimit(error: unknown, context: Context): Output {
    const { experiment, task } = this.#setup
    const left = error instanceof TimeLimit && !this.#host.halted ? experiment.atTimeLimit?.(task, context) : undefined
    if (left === undefined) throw error
    this.#timedOut = true
    // The arm's signal stays aborted, and scoring needs one that is not.
    this.#aborter = new AbortController()
    Object.assign(this.#trial, { signal: this.#aborter.signal })
    return left
  }

  /** Runs user code, and gives up on it soon after an abort, since it may never look at the signal. */
  async #step<Value>(work: () => Value | Promise<Value>, limit: number): Promise<Value> {
    const { signal } = this.#aborter
    signal.throwIfAborted()
    const clock = new Clock(limit, () => this.#abort(timeLimit(limit)))
    this.#clock = clock
    let grace: NodeJS.Timeout | undefined
    try {
      const value = await new Promise<Value>((resolve, reject) => {
        this.#abandonStep = (reason) => {
          clock.stop()
          grace = setTimeout(reject, GRACE_MS, reason)
        }
        Promise.resolve(clock.own(work)).then(resolve, reject)
      })
      signal.throwIfAborted()
      return value
    } catch (error) {
      // An arm that was stopped may know that the provider, not its own work, used up the time.
      throw signal.aborted && !(error instanceof Fault) ? signal.reason : error
    } finally {
      this.#abandonStep = undefined
      clearTimeout(grace)
      clock.stop()
    }
  }

  #abort(reason: Error): void {
    if (this.#aborter.signal.aborted) return
    this.#aborter.abort(reason)
    this.#abandonStep?.(reason)
  }

  /** A full disk or Ctrl-C is not the arm's failure, and would fail every later trial too. */
  #haltIfFatal(error: unknown): void {
    const full = [error, error instanceof Error ? error.cause : undefined].some((e) =>
      STORAGE_CODES.has(codeOf(e) ?? ''),
    )
    // A terminal's Ctrl-C reaches an arm's own child processes before this thread is told of it.
    if (error instanceof Error && 'signal' in error && error.signal === 'SIGINT')
      this.#host.halt(new Error('the run was interrupted'))
    else if (error instanceof StorageError) this.#host.halt(error)
    else if (full) this.#host.halt(new StorageError(`The disk is full (${messageOf(error)}). Free some space.`))
  }

  async #cleanUp(): Promise<void> {
    for (const cleanUp of this.#notes.cleanUps) {
      try {
        await cleanUp()
      } catch (error) {
        process.stderr.write(redact(`warning: a clean-up of ${this.#setup.cell.task} failed: ${messageOf(error)}\n`))
      }
    }
  }

  #keepBill(): Promise<void> | undefined {
    const record = (): TrialRecord => this.#plainRecord({ status: 'errored', reason: UNFINISHED })
    return this.#host.keepUnfinished(record, this.#meter.unsaved !== undefined)
  }

  #record(outcome: TrialStatus): TrialRecord {
    const conversation = this.#log.keep(this.#notes.attachments)
    const attachments = this.#host.attach(this.#setup.cell, this.#notes.attachments)
    const { cautions, opening } = this.#conversation
    const { detail } = this.#notes
    return Object.assign(this.#plainRecord(outcome), { cautions, opening, conversation, attachments, detail })
  }

  #plainRecord(outcome: TrialStatus): TrialRecord {
    const { cell, settings, arm, model, hashes } = this.#setup
    const { isolation = 'none', ...conditions } = this.#setup.conditions
    const { sent, answeredBy } = this.#conversation
    // An outside program does not get the run's model, so only its arm or its replies can name one.
    const isNamed = !arm.external || arm.model !== undefined
    const usedModel = sent !== undefined || (isNamed && this.#meter.byArm !== undefined)
    const explanation = isMeasured(outcome) ? this.#explain(outcome) : undefined
    // No spread: on Node 20, each key that follows one is added the slow way.
    return {
      suite: cell.suite,
      task: cell.task,
      arm: cell.arm,
      repeat: cell.repeat,
      mock: settings.mock,
      status: outcome.status,
      reason: outcome.reason,
      fault: outcome.fault,
      miss: explanation?.miss,
      behaviour: explanation?.behaviour,
      metrics: outcome.status === 'skipped' ? {} : { ...this.#harnessMetrics(), ...this.#notes.metrics },
      run: settings.run,
      model: answeredBy ?? (usedModel ? (settings.mock ? 'mock' : model) : undefined),
      seed: this.#trial.seed,
      settings: (arm.settings ?? sent) && { ...arm.settings, sent },
      isolation: String(isolation),
      conditions,
      hashes,
      bill: this.#meter.bill,
      unsaved: outcome.status === 'errored' ? this.#meter.unsaved : undefined,
      replayed: settings.replay === undefined ? undefined : true,
    }
  }

  #explain({ status }: TrialStatus): Explanation | undefined {
    const { metrics, detail } = this.#notes
    const end = { passed: status === 'passed', timedOut: this.#timedOut, metrics, detail }
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- a measured trial was prepared
    return this.#setup.experiment.explain?.(this.#context as Context, end)
  }

  #harnessMetrics(): Metrics {
    const declared = this.#setup.experiment.metrics ?? {}
    const unmeasured = ['tokens', 'costUsd'].filter((name) => name in declared).map((name) => [name, null])
    return {
      ...Object.fromEntries(unmeasured),
      ...this.#meter.byArm,
      ...('wallTime' in declared && { wallTime: this.#armSeconds ?? null }),
    }
  }
}

function timeLimit(seconds: number): Error {
  return new TimeLimit(`It ran past the time limit of ${seconds} s.`)
}

function errored(fault: Fault): TrialStatus {
  return { status: 'errored', fault: fault.kind, reason: fault.message }
}
