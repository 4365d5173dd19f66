import { existsSync, rmSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import type { Reporter, TestCase, TestModule, Vitest } from 'vitest/node'
import { z } from 'zod'
import {
  COMPLETENESS,
  endTurn,
  holdsRun,
  judgeRun,
  lockFolder,
  moveAside,
  moveRun,
  readProgress,
  reopen,
  requireArms,
  requireDistinctNames,
  requireFinished,
  requireGatedArms,
  requireRoom,
  settingsSchema,
  sharedSettingsSchema,
  startingSettings,
  type Plan,
  type Results,
  type RunData,
  type Settings,
} from '../bench/experiment/index.js'
import { InputError, messageOf, parseValue } from '../bench/files/index.js'
import { mockForced } from '../bench/model/index.js'
import { finishRun } from './finish-run.js'
import { Progress } from './progress.js'
import { renderTerminal } from './terminal.js'

const optionsSchema = sharedSettingsSchema.extend({ resume: z.boolean().optional() }).strict()
export type ReporterOptions = z.input<typeof optionsSchema>

/** Gives experiments their settings under plain vitest, and writes their results. */
export default class IntentbenchReporter implements Reporter {
  readonly #options: z.output<typeof optionsSchema>
  readonly #suiteFiles = new Set<string>()
  /** Each experiment's name, by the id of its vitest suite. */
  readonly #experiments = new Map<string, string>()
  /** The suite files of this run, and of the last one that wrote the report. */
  #files = new Set<string>()
  #reported: Set<string> | undefined
  #vitest: Vitest | undefined
  #settings: Settings | undefined
  #progress: Progress | undefined
  #unlock: (() => void) | undefined

  constructor(options: ReporterOptions = {}) {
    this.#options = parseValue(options, optionsSchema, "the intentbench reporter's options")
  }

  onInit(vitest: Vitest): void {
    this.#vitest = vitest
    // Saving a file must never spend money.
    vitest.onFilterWatchedSpecification(
      ({ moduleId }) => this.#settings?.mock !== false || !this.#suiteFiles.has(moduleId),
    )
  }

  onTestRunStart(): void {
    this.#experiments.clear()
    this.#files = new Set()
    const { mock = false, resume, seed } = this.#options
    const folder = this.#resultsFolder()
    const earlier = resume ? this.#reopen(folder) : undefined
    const given = { ...this.#options, mock: mock || mockForced(), mockChosen: mock, ui: this.#vitest?.config.ui }
    const settings = startingSettings(settingsSchema.parse(given), { seedGiven: seed !== undefined, earlier })
    // Most vitest runs hold no experiment, so the results folder is left alone until this one proves to.
    this.#settings = { ...settings, out: resume ? folder : join(folder, `vitest-${settings.run}`) }
    this.#progress = new Progress({ mock: this.#settings.mock, inPlace: false })
    this.#vitest?.provide('intentbench', this.#settings)
  }

  /** With `resume`, the run is written in its folder from the start, so that it can go on after Ctrl-C. */
  #reopen(folder: string): RunData | undefined {
    this.#unlock = lockFolder(folder)
    requireRoom(folder, [])
    endTurn(folder)
    const earlier = readProgress(folder)
    if (earlier) reopen(folder, earlier)
    return earlier
  }

  onTestModuleCollected(module: TestModule): void {
    const trials = [...module.children.allTests()].filter((test) => test.meta().intentbenchTrial)
    if (trials.length > 0) for (const files of [this.#suiteFiles, this.#files]) files.add(module.moduleId)
    for (const { parent } of trials) if (parent.type === 'suite') this.#experiments.set(parent.id, parent.name)
    this.#progress?.expect(trials.length)
  }

  onTestCaseResult(test: TestCase): void {
    const { intentbench } = test.meta()
    if (intentbench) this.#progress?.add(intentbench)
  }

  async onTestRunEnd(): Promise<void> {
    const settings = this.#settings
    try {
      if (settings?.out === undefined || !holdsRun(settings.out)) return
      this.#progress?.end()
      await this.#report(settings.out, settings)
    } catch (error) {
      this.#vitest?.logger.error(`intentbench: ${messageOf(error)}`)
      process.exitCode ||= error instanceof InputError ? 2 : 4
    } finally {
      this.#unlock?.()
    }
  }

  async #report(staged: string, settings: Settings): Promise<void> {
    requireDistinctNames([...this.#experiments.values()])
    const { results, plans, records } = await finishRun(staged)
    const isRerun = this.#repeatsOnlyPart(results)
    const place = isRerun ? join(this.#resultsFolder(), 'again') : this.#resultsFolder()
    const folder = this.#options.resume ? staged : this.#publish(staged, plans, place)
    if (!isRerun) this.#reported = this.#files
    const outcome = judgeRun(results, plans, settings)
    const where = relative(process.cwd(), join(folder, 'results.md'))
    this.#vitest?.logger.log(`\n${renderTerminal(results, records, outcome)}\n\nReport: ${where}\n`)
    const arms = Object.values(results.suites).flatMap(({ armOrder }) => armOrder)
    requireArms(settings.arms, arms, "the reporter's arms")
    requireGatedArms(settings.gates, arms)
    // A filter can leave out the gates' own tests, which must not turn them green.
    const gated = outcome.gates.some(({ name }) => name !== COMPLETENESS)
    if (gated && !isRerun && outcome.overall !== 'passed') process.exitCode ||= outcome.overall === 'failed' ? 1 : 3
  }

  /** Running one trial or one file again, in the UI or in watch mode, must not replace the report of the whole. */
  #repeatsOnlyPart({ partial }: Results): boolean {
    const reported = this.#reported
    return (
      reported !== undefined && (partial || [...reported].some((file) => !this.#files.has(file) && existsSync(file)))
    )
  }

  /** Makes the staged run the folder's current one, unless a user's file, or an unfinished run of the command line, is in the way. */
  #publish(staged: string, plans: readonly Plan[], folder: string): string {
    let release: (() => void) | undefined
    try {
      release = lockFolder(folder)
      requireRoom(folder, plans)
      if (readProgress(folder)?.plans.some(({ command }) => command)) requireFinished(folder)
      moveAside(folder)
      moveRun(staged, folder)
      rmSync(staged, { recursive: true })
      return folder
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      this.#vitest?.logger.error(`intentbench: ${error.message}`)
      return staged
    } finally {
      release?.()
    }
  }

  #resultsFolder(): string {
    return resolve(this.#vitest?.config.root ?? '.', this.#options.out ?? 'results')
  }
}
