import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { Fault, InputError, MEBIBYTE, tryParseJson } from '../../files/index.js'
import { secretRedactor } from '../../text/index.js'
import {
  CappedOutput,
  describeEnd,
  findProgram,
  withScratch,
  type Command,
  type ProcessResult,
  type RunOptions,
} from '../../workspace/index.js'
import type { AgentEnd } from '../agent.js'
import type { Link } from '../metered.js'
import { spendingOf, type Prices, type Upstream } from '../../model/index.js'
import { loginHosts, modelHosts } from '../model-hosts.js'
import type { Setup } from '../setup/setup.js'
import { environmentFor, writeHome, readLog, readLogin, rememberLogin } from './home.js'
import { presets } from './list.js'
import { faultOf, judgeRun, totalOf } from './outcome.js'
import { metricsOf, type Step } from '../step.js'
import type { Preset, Situation, Transcript } from './preset.js'
import { versionOf } from './version.js'

/** Raise it when a change to the presets could change what an agent does. */
const PRESETS_VERSION = 1

const OUTPUT_BYTES = 32 * MEBIBYTE
/** A preset builds these from the arm's variables, so that they lead to the gateway. In all others the arm's win. */
const ROUTING = /_(?:BASE_URL|API_BASE|CONFIG_CONTENT)$/

/** What an agent did and used. Null stands for what its output does not tell. */
export interface AgentReport {
  steps: Step[]
  tokens: number | null
  costUsd: number | null
  turns: number | null
}

export interface AgentJob extends Link, Pick<Situation, 'servers' | 'repository' | 'resumes'> {
  request: string
  /** Runs a command in the trial's copy. */
  execute: (command: Command, options: RunOptions) => Promise<ProcessResult>
  /** What the user says once the program has stopped, if it is to go on. */
  nextRequest?: () => Promise<string | undefined>
  /** Called once the program has ended, also when it was stopped or met a fault, unless the gateway saw its calls. */
  onReport: (report: AgentReport) => void
}

interface Choices {
  model?: string
  setup?: Setup
  prices?: Prices
  env?: NodeJS.ProcessEnv
}

/** An agent program, set up to edit a copy without asking, in a home of its own. */
export class PresetAgent {
  readonly name: string
  readonly identity: string
  readonly preset: Preset
  /** The model that it is told to use; undefined when the program chooses. */
  readonly model: string | undefined
  /** Undefined when it takes no base URL, so that only its output tells what it used. */
  readonly upstream: Upstream | undefined
  readonly #choices: Choices
  readonly #env: NodeJS.ProcessEnv

  constructor(name: string, preset: Preset, choices: Choices) {
    this.name = name
    this.identity = `${name} preset ${PRESETS_VERSION}`
    this.preset = preset
    this.#choices = choices
    this.#env = choices.env ?? process.env
    const situation: Situation = {
      request: '',
      model: choices.model,
      home: '',
      setup: choices.setup,
      servers: choices.setup?.servers,
      allOpen: false,
      env: this.#env,
    }
    const { model, login } = preset.launch(situation)
    this.model = model
    this.upstream = preset.upstream(situation, tryParseJson((login && readLogin(login)) ?? ''))
  }

  /** Throws an `InputError` when the program is not installed. */
  check(): void {
    if (findProgram(this.name, this.#env) === undefined) throw new InputError(this.#notInstalled())
  }

  async version(): Promise<string | undefined> {
    const program = findProgram(this.name, this.#env)
    return program && versionOf(program)
  }

  /** Throws a `Fault` for an error that is not the agent's doing. */
  async run(job: AgentJob): Promise<AgentEnd> {
    const program = findProgram(this.name, this.#env)
    if (program === undefined) throw new Fault('spawn', this.#notInstalled())
    return withScratch('home', async (home) => {
      for (let turn = job; ;) {
        const end = await this.#runIn(home, program, turn)
        const request = end.unfinished === undefined && !end.crashed ? await job.nextRequest?.() : undefined
        if (request === undefined) return end
        turn = { ...job, request, resumes: true }
      }
    })
  }

  async #runIn(home: string, program: string, job: AgentJob): Promise<AgentEnd> {
    const { request, gateway, signal } = job
    const { model, setup } = this.#choices
    const { preset, upstream } = this
    const [key] = upstream?.keys ?? []
    const via = gateway &&
      upstream && { baseUrl: gateway.baseUrlOf(upstream.provider), key: key && gateway.conceal(key) }
    const launch = preset.launch({ ...job, model, setup, home, via, env: this.#env })
    const own = Object.entries(environmentFor(launch.env, this.#env))
      .filter(([name]) => setup?.env[name] === undefined || ROUTING.test(name))
      .map(([name, value]) => [name, gateway?.conceal(value) ?? value])
    const isSeen = (): boolean => via !== undefined && gateway?.wasCalled === true
    const redact = secretRedactor(this.#env, writeHome(home, launch))
    const report = (stdout: string, stderr: string): Transcript => {
      const transcript = preset.read({ stdout, stderr, log: preset.log ? readLog(join(home, preset.log)) : '' })
      // With no key, a program that never called the gateway has spent nothing.
      if (!isSeen() && (!via?.key || transcript.uses.length > 0))
        job.onReport(this.#reportOf(request, transcript, launch.model))
      return transcript
    }
    // Kept as it comes, since a program that is stopped gives no result.
    const heard = new CappedOutput(OUTPUT_BYTES)
    const result = await job
      .execute([program, ...launch.args], {
        stdin: launch.stdin,
        env: { ...job.env, ...Object.fromEntries(own), HOME: home },
        readOnly: [realpathSync(program)],
        writable: [home],
        allowHosts: [
          ...job.allowHosts,
          ...(launch.hosts ?? []),
          ...modelHosts(launch.env, launch.files),
          ...(launch.login ? loginHosts(this.name) : []),
        ],
        alwaysProxy: true,
        timeoutMs: Infinity,
        maxOutputBytes: OUTPUT_BYTES,
        onStdout: (chunk) => heard.add(chunk),
        signal,
      })
      .finally(() => rememberLogin(home, launch.login))
      .catch((error: unknown) => {
        const { ending } = report(redact(heard.text()), '')
        // Time that ran out while the provider was failing is not the agent's miss.
        throw (!isSeen() && ending.kind === 'error' && faultOf(this.name, preset, ending)) || error
      })
    const clean = { ...result, stdout: redact(result.stdout), stderr: redact(result.stderr) }
    const transcript = report(clean.stdout, clean.stderr)
    if (result.exceeded !== undefined) return { unfinished: `${this.name} ${describeEnd(result)}.` }
    if (!isSeen()) return { ...judgeRun(this.name, preset, transcript, clean), ...(via && { crashed: true }) }
    const { ending } = transcript
    if (ending.kind === 'gave-up' || (ending.kind === 'error' && ending.hidden))
      return judgeRun(this.name, preset, transcript, clean)
    return result.exitCode === 0 ? {} : { remark: `${this.name} ${describeEnd(result)}.`, crashed: true }
  }

  #reportOf(request: string, { steps, uses, turns }: Transcript, model: string | undefined): AgentReport {
    const { usage, costUsd } = totalOf(uses, model, this.#choices.prices)
    const metrics = usage && metricsOf(usage, costUsd)
    // Most programs tell only their totals, which the last step carries.
    const metered = steps.map((step) => (metrics && step === steps.at(-1) ? { ...step, metrics } : step))
    return { steps: [{ source: 'user', message: request }, ...metered], ...spendingOf({ usage, costUsd }), turns }
  }

  #notInstalled(): string {
    return `${this.name} is not on PATH. Install it with \`${this.preset.install}\`.`
  }
}

/** Undefined when no preset has this name. */
export function presetAgent(name: string, choices: Choices = {}): PresetAgent | undefined {
  const preset = presets.get(name)
  return preset && new PresetAgent(name, preset, choices)
}
