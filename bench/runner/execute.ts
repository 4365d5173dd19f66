import { existsSync, readdirSync, rmdirSync } from 'node:fs'
import { finishRun, printable, Progress } from '../../reporters/index.js'
import {
  collectGarbageOften,
  countTrials,
  Journal,
  lockFolder,
  moveAside,
  readProgress,
  reopen,
  requireFinished,
  requireRoom,
  startingSettings,
  type Plan,
  type RunData,
} from '../experiment/index.js'
import { InputError, messageOf } from '../files/index.js'
import { askConsent, needsConsent } from '../model/index.js'
import { secretRedactor } from '../text/index.js'
import { cleanUpWorkspaces } from '../workspace/index.js'
import { exitCodes, Interrupt, print, printJson, tell, type ExitCode } from '../terminal/index.js'
import { conclude, gravest, shownPath } from './conclude.js'
import { describeForecast, forecast } from './announce.js'
import type { Executor, Work, WorkResult } from './executor.js'
import { withFirstPair } from './first-pair.js'
import { withLooks } from './looks.js'
import { showUntilInterrupted } from './ui.js'
import { localExecutor } from './vitest/executor.js'
import type { LoadedSuites, VitestHost } from './vitest/host.js'
import { planRun, recordedPlans } from './plan-run.js'
import type { RunRequest } from './request.js'
import { suiteFiles } from './selection.js'

const FAILURES_SHOWN = 10
const LARGE_RUN = 20_000

/** Runs suites through vitest into a folder, and gives the exit code. Every command that runs trials comes here. */
export async function executeRun(request: RunRequest): Promise<ExitCode> {
  const files = suiteFiles(request.selection)
  const interrupt = new Interrupt()
  const release = request.settings.dryRun ? undefined : claimFolder(request.settings.out)
  let host: VitestHost | undefined
  try {
    const execution = new Execution(request, files, interrupt)
    // Loading vitest takes longer than all that could refuse the run so far.
    host = await (await import('./vitest/host.js')).VitestHost.start(request.settings)
    const code = await execution.run(host)
    release?.()
    if (request.settings.ui && !request.settings.dryRun && !interrupt.signal.aborted)
      await showUntilInterrupted(host, [request.settings.out], request.settings, interrupt)
    return code
  } finally {
    release?.()
    if (host) await interrupt.unlessStuck(host.close())
  }
}

/** Locks the folder until the process ends at the latest, and leaves no empty folder of its own making. */
function claimFolder(folder: string): () => void {
  const made = !existsSync(folder)
  const unlock = lockFolder(folder, shownPath(folder))
  const release = (): void => {
    unlock()
    if (made && existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder)
  }
  process.once('exit', release)
  return release
}

interface PreparedRun extends Omit<Work, 'signal' | 'onTrial'> {
  executor: Executor
}

class Execution {
  readonly #request: RunRequest
  readonly #files: string[]
  readonly #interrupt: Interrupt
  readonly #earlier: RunData | undefined
  readonly #recorded: Plan[]

  constructor(request: RunRequest, files: string[], interrupt: Interrupt) {
    const { out } = request.settings
    if (!request.resume && !request.fresh && !request.settings.dryRun) requireFinished(out, shownPath(out))
    this.#earlier = request.resume ? readProgress(out) : undefined
    this.#recorded = recordedPlans(request)
    const origin = { seedGiven: request.seedGiven, earlier: this.#earlier, recorded: this.#recorded }
    this.#request = { ...request, settings: startingSettings(request.settings, origin) }
    this.#files = files
    this.#interrupt = interrupt
  }

  async run(host: VitestHost): Promise<ExitCode> {
    const { settings, resume, json, junit } = this.#request
    if (resume && !this.#earlier) tell(`${shownPath(settings.out)} holds no run to resume, so this starts one.`)
    if (settings.ui) tell(`The vitest UI is at ${host.uiAddress}`)
    const loaded = await host.load(this.#files, settings, { withPlans: true })
    const prepared = await this.#prepare(host, loaded).catch(async (error: unknown) => {
      await loaded.cancel()
      throw error
    })
    if (!prepared) {
      await loaded.cancel()
      return exitCodes.done
    }
    const workCode = await this.#doWork(prepared)
    const code = conclude(await finishRun(settings.out), { ...settings, json, junit, folder: settings.out })
    return gravest(code, workCode, this.#interrupt.signal.aborted ? exitCodes.interrupted : exitCodes.done)
  }

  /** Everything that can refuse the run comes before anything in the folder is touched. */
  async #prepare(host: VitestHost, loaded: LoadedSuites): Promise<PreparedRun | undefined> {
    const { settings, json } = this.#request
    const { plans, groups } = planRun(loaded, this.#request, this.#earlier, this.#recorded)
    const expected = forecast(plans, groups, settings)
    if (settings.dryRun) {
      if (json) printJson(expected)
      else print(describeForecast(expected))
      return undefined
    }
    requireRoom(settings.out, plans, shownPath(settings.out))
    tell(describeForecast(expected).split('\n').map(printable).join('\n'))
    if (needsConsent(expected.atLeastUsd, settings)) await askConsent(expected.atLeastUsd)
    const executor = withFirstPair(withLooks(await this.#chooseExecutor(host, loaded)), expected)
    const replay = this.#openFolder(plans)
    return { executor, plans, groups, settings: { ...settings, replay } }
  }

  async #chooseExecutor(host: VitestHost, loaded: LoadedSuites): Promise<Executor> {
    const { queue, selection } = this.#request
    if (queue === undefined) return localExecutor(host, this.#files, loaded)
    await loaded.cancel()
    return (await import('./queue/coordinator.js')).queueExecutor(queue, selection)
  }

  /** Returns the folder to replay from, which changes when that run is the one moved aside. */
  #openFolder(plans: readonly Plan[]): string | undefined {
    const { out, replay } = this.#request.settings
    this.#interrupt.graceful = true
    if (this.#earlier) reopen(out, this.#earlier)
    const moved = this.#earlier ? undefined : moveAside(out)
    if (moved !== undefined) tell(`The earlier run moved to ${shownPath(moved)}.`)
    const journal = new Journal(out)
    journal.append({ plans })
    journal.close()
    return replay === out ? (moved ?? replay) : replay
  }

  async #doWork({ executor, ...prepared }: PreparedRun): Promise<ExitCode> {
    const progress = new Progress({ mock: prepared.settings.mock, inPlace: true })
    const trials = countTrials(prepared.groups)
    progress.expect(trials)
    if (trials > LARGE_RUN) collectGarbageOften()
    const work: Work = { ...prepared, signal: this.#interrupt.signal, onTrial: (meta) => progress.add(meta) }
    try {
      const end = await this.#interrupt.unlessStuck(executor(work)).finally(() => progress.end())
      return end ? reportEnd(end) : exitCodes.interrupted
    } catch (error) {
      // What was measured before the failure still gets its report.
      tell(secretRedactor()(`error: ${messageOf(error)}`))
      return error instanceof InputError ? exitCodes.badInput : exitCodes.internal
    } finally {
      cleanUpWorkspaces()
    }
  }
}

function reportEnd({ halt, stopReason, failures }: WorkResult): ExitCode {
  const say = (line: string): void => tell(printable(secretRedactor()(line)))
  for (const failure of failures.slice(0, FAILURES_SHOWN)) say(`Failed: ${failure}`)
  if (failures.length > FAILURES_SHOWN) say(`…and ${failures.length - FAILURES_SHOWN} more.`)
  if (stopReason !== undefined) say(`Stopped: ${stopReason}. To go on, raise the limit and add --resume.`)
  if (halt?.kind === 'input') say(`error: ${halt.message}`)
  else if (halt) say(`Stopped: ${halt.message.replace(/\.?$/, '.')} To go on, run the same command with --resume.`)
  const halts = {
    input: exitCodes.badInput,
    storage: exitCodes.internal,
    fault: exitCodes.incomplete,
    interrupt: exitCodes.interrupted,
  }
  return gravest(halt ? halts[halt.kind] : exitCodes.done, failures.length > 0 ? exitCodes.failed : exitCodes.done)
}
