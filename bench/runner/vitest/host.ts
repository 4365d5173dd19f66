import { randomUUID } from 'node:crypto'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { BroadcastChannel, receiveMessageOnPort } from 'node:worker_threads'
import { createVitest, type Reporter, type TestRunResult, type Vitest } from 'vitest/node'
import type { Settings, TrialMeta } from '../../experiment/index.js'
import { InputError, packageEntries, packagePath, requireUtf8Module } from '../../files/index.js'
import type { WorkResult } from '../executor.js'
import type { BatchResult, FromWorker, EntryMode, Planned, Batch, ToWorker } from './protocol.js'

const ENTRY = fileURLToPath(new URL('entry.js', import.meta.url))
/** vitest 5 would keep compiled files in node_modules/, also in a project that has none. */
const NO_MODULE_CACHE: object = { fsModuleCache: false }

/** Suites that a worker has loaded, waiting to be told what to run. Call either `run` or `cancel`. */
export interface LoadedSuites extends Planned {
  run: (batch: Batch, onTrial: (meta: TrialMeta) => void) => Promise<WorkResult>
  cancel: () => Promise<void>
}

/** The vitest instance through which every command runs trials. */
export class VitestHost {
  readonly #vitest: Vitest
  readonly #listener: Listener
  #channel: BroadcastChannel | undefined

  private constructor(vitest: Vitest, listener: Listener) {
    this.#vitest = vitest
    this.#listener = listener
  }

  static async start({ concurrency, ui }: Pick<Settings, 'concurrency' | 'ui'>): Promise<VitestHost> {
    if (ui) requireUiPackage()
    const listener = new Listener()
    const vitest = await withoutItsSignalListeners(() => createOurVitest(concurrency, ui, listener))
    // Saving a file must never spend money.
    vitest.onFilterWatchedSpecification(() => false)
    await vitest.standalone()
    return new VitestHost(vitest, listener)
  }

  get uiAddress(): string {
    return new URL(this.#vitest.config.uiBase, this.#vitest.vite.resolvedUrls?.local[0] ?? 'http://localhost').href
  }

  /** Imports the suite files in a fresh worker. Throws when one of them cannot be loaded. */
  async load(files: string[], settings: Settings, { withPlans }: { withPlans: boolean }): Promise<LoadedSuites> {
    const channel = (this.#channel = new BroadcastChannel(randomUUID()))
    const inbox = new Inbox(channel)
    const finished = this.#runEntry({ kind: 'run', channel: channel.name, files, withPlans }, settings).finally(() => {
      inbox.close()
      if (this.#channel === channel) this.#channel = undefined
    })
    await Promise.race([inbox.first, finished])
    const loaded = inbox.loaded ?? inbox.fail(await finished)
    return {
      ...loaded,
      cancel: async () => {
        this.#send({ cancel: true })
        await finished
      },
      run: async (batch, onTrial) => {
        this.#listener.begin(onTrial)
        this.#send({ batch })
        const result = await finished
        const uncaught = result.unhandledErrors.map((error) => `Uncaught error: ${textOf(error)}`)
        return { ...(inbox.ended ?? inbox.fail(result)), failures: [...this.#listener.failures, ...uncaught] }
      },
    }
  }

  /** From now on the UI, and its rerun button, show these stored runs and call no model. */
  async show(paths: string[], settings: Settings): Promise<void> {
    this.#listener.begin(() => undefined)
    await this.#runEntry({ kind: 'show', paths }, settings)
  }

  interrupt(): void {
    this.#send({ interrupt: true })
  }

  close(): Promise<void> {
    return this.#vitest.close()
  }

  #send(message: ToWorker): void {
    this.#channel?.postMessage(message)
  }

  #runEntry(mode: EntryMode, settings: Settings): Promise<TestRunResult> {
    this.#vitest.provide('intentbench', settings)
    this.#vitest.provide('intentbenchMode', mode)
    return this.#vitest.runTestSpecifications([this.#vitest.getRootProject().createSpecification(ENTRY)])
  }
}

/** The messages from one worker. */
class Inbox {
  readonly #channel: BroadcastChannel
  readonly first: Promise<void>
  loaded: Planned | undefined
  ended: BatchResult | undefined
  #refused: string | undefined

  constructor(channel: BroadcastChannel) {
    this.#channel = channel
    this.first = new Promise((resolve) => {
      channel.onmessage = ({ data }: { data: FromWorker }) => resolve(this.#take(data))
    })
  }

  /** The worker's last messages may still be in the queue when vitest reports its end. */
  close(): void {
    for (let next; (next = receiveMessageOnPort(this.#channel));) this.#take(next.message)
    this.#channel.close()
  }

  fail({ testModules, unhandledErrors }: TestRunResult): never {
    if (this.#refused !== undefined) throw new InputError(this.#refused)
    const errors = [...testModules.flatMap((module) => module.errors()), ...unhandledErrors]
    throw new Error(`The vitest worker ended early. ${errors.map(textOf).join('\n')}`)
  }

  #take(message: FromWorker): void {
    if ('loaded' in message) this.loaded = message.loaded
    else if ('ended' in message) this.ended = message.ended
    else this.#refused = message.refused
  }
}

class Listener implements Reporter {
  failures: string[] = []
  #onTrial: ((meta: TrialMeta) => void) | undefined

  begin(onTrial: (meta: TrialMeta) => void): void {
    this.failures = []
    this.#onTrial = onTrial
  }

  onTestCaseResult: Reporter['onTestCaseResult'] = (test) => {
    const { intentbench } = test.meta()
    const { state, errors } = test.result()
    if (intentbench) this.#onTrial?.(intentbench)
    if (state === 'failed' && !intentbench?.shownRed)
      this.failures.push(`${test.fullName}: ${errors.map(textOf).join('; ')}`)
  }
}

function textOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error ? String(error.message) : String(error)
}

function requireUiPackage(): void {
  try {
    createRequire(import.meta.url).resolve('@vitest/ui/package.json')
  } catch {
    throw new InputError(
      '--ui needs the package @vitest/ui, at the version of your vitest: npm install --save-dev @vitest/ui',
    )
  }
}

/** vitest answers Ctrl-C by exiting at once, which would leave no report. */
async function withoutItsSignalListeners<Value>(create: () => Promise<Value>): Promise<Value> {
  const signals = ['SIGINT', 'SIGTERM'] as const
  const ours = new Set(signals.flatMap((signal) => process.listeners(signal)))
  // It adds them as its constructor runs, before the first await.
  const created = create()
  for (const signal of signals) {
    for (const listener of process.listeners(signal)) if (!ours.has(listener)) process.off(signal, listener)
  }
  return created
}

function createOurVitest(concurrency: number, ui: boolean, reporter: Reporter): Promise<Vitest> {
  const dist = packagePath('dist', '/').replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
  return createVitest(
    'test',
    {
      config: false,
      include: [],
      // The UI is served only in watch mode.
      watch: ui,
      cache: false,
      ...NO_MODULE_CACHE,
      ui,
      open: ui && process.stdout.isTTY,
      pool: 'threads',
      isolate: false,
      maxWorkers: 1,
      maxConcurrency: concurrency,
      disableConsoleIntercept: true,
      passWithNoTests: true,
      // At its end the worker removes its copies, which may hold a large node_modules.
      teardownTimeout: 300_000,
      reporters: [reporter],
      // Our own code is built already, and must be one instance whichever way a suite imports it.
      server: {
        deps: { inline: [new RegExp(`^${dist}bench/runner/vitest/entry\\.js`)], external: [new RegExp(`^${dist}`)] },
      },
    },
    {
      logLevel: 'error',
      plugins: [{ name: 'intentbench:encoding', enforce: 'pre', load: requireUtf8Module }],
      css: { postcss: {} },
      server: { watch: null },
      resolve: { alias: packageEntries() },
    },
    // What a suite prints is not a result.
    { stdout: process.stderr },
  )
}
