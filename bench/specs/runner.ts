import { writeFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { basename, join, resolve } from 'node:path'
import pLimit from 'p-limit'
import { InputError, MEBIBYTE, parseJson } from '../files/index.js'
import { maskSecrets, redact, secretRedactor, shellQuote, unmaskSecrets } from '../text/index.js'
import { describeEnd, runProcess, withScratch, type ProcessResult } from '../workspace/index.js'
import { offeredChecklistSchema, type OfferedChecklist } from './checklist.js'
import { buildChecklist } from './engine/build.js'
import type { Spec } from '../project/index.js'

/** An engine that gave no checklist has an empty one, and a reason. */
export interface EngineRun {
  checklist: OfferedChecklist
  problem?: string
}

export interface Engine {
  /** As it is stored, with a mark for each secret. Undefined for the built-in engine. */
  command: string | undefined
  /** How many specs to give it at once. */
  concurrency: number
  run: (spec: Spec, signal?: AbortSignal) => Promise<EngineRun>
}

export interface Launch {
  env: Record<string, string>
  timeoutMs: number
  maxOutputBytes: number
  signal: AbortSignal | undefined
}

export interface CommandOptions {
  cwd?: string
  /** Seconds for one spec. */
  timeout?: number
  /** Runs the shell line some other way, such as in a sandbox that has to show the spec. */
  launch?: (line: string, specPath: string, launch: Launch) => Promise<ProcessResult>
}

export const DEFAULT_ENGINE_TIMEOUT = 60
export const TIMED_OUT = 'the engine timed out'
const MAX_OUTPUT = 64 * MEBIBYTE
const WITHHELD = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|^(?:OPENAI|ANTHROPIC|SHIELDCRAFT_LLM)_/i

export const builtInEngine: Engine = {
  command: undefined,
  concurrency: 1,
  run: (spec) => Promise.resolve({ checklist: buildChecklist(spec) }),
}

export function engineFor(command: string | undefined, options: CommandOptions = {}): Engine {
  if (command === undefined) return builtInEngine
  if (command.trim() === '') throw new InputError('--engine is empty. Give a command, such as "python3 engine.py".')
  const { value: given, missing } = unmaskSecrets(command.trim())
  if (missing.length > 0)
    throw new InputError(`The engine's command held the value of ${missing.join(' and ')}. Set it as it was.`)
  const { cwd = process.cwd(), timeout = DEFAULT_ENGINE_TIMEOUT } = options
  const launch = options.launch ?? ((line, _path, how) => runProcess(line, { ...how, cwd, mustStart: true }))
  const runOn = async (path: string, signal: AbortSignal | undefined): Promise<EngineRun> => {
    const how = { env: environmentWithoutKeys(), timeoutMs: timeout * 1000, maxOutputBytes: MAX_OUTPUT, signal }
    return readResult(await launch(`${given} ${shellQuote(path)}`, path, how))
  }
  return {
    command: maskSecrets(command),
    concurrency: availableParallelism(),
    async run(spec, signal) {
      if (spec.path !== undefined) return runOn(resolve(spec.path), signal)
      return withScratch('spec', async (folder) => {
        writeFileSync(join(folder, basename(spec.name)), spec.text)
        return await runOn(join(folder, basename(spec.name)), signal)
      })
    },
  }
}

/** Works through inputs as many at a time as the engine takes. A throw cancels those that have not started. */
export function mapThrough<Input, Output>(
  engine: Engine,
  inputs: readonly Input[],
  work: (input: Input) => Promise<Output>,
): Promise<Output[]> {
  const limit = pLimit(engine.concurrency)
  return Promise.all(inputs.map((input) => limit(work, input))).finally(() => limit.clearQueue())
}

function readResult(result: ProcessResult): EngineRun {
  const failed = (problem: string): EngineRun => ({ checklist: { items: [] }, problem })
  if (result.exitCode !== 0) {
    // Drop the stack frames, so that the error message fits in the excerpt.
    const said = redact(result.stderr)
      .replace(/^ +at .*\n?/gm, '')
      .trim()
      .slice(-300)
    return failed((result.timedOut ? TIMED_OUT : `the engine ${describeEnd(result)}`) + (said && `: ${said}`))
  }
  const output = result.stdout.trim()
  if (output === '') return failed('the engine printed nothing; it has to print its checklist as JSON')
  try {
    return { checklist: parseJson(output, offeredChecklistSchema, "the engine's output") }
  } catch (error) {
    if (error instanceof InputError) return failed(error.message.split('\n', 1).join(''))
    throw error
  }
}

/** The user's own program gets their settings, such as PYTHONPATH, and none of their keys. */
function environmentWithoutKeys(): Record<string, string> {
  const clean = secretRedactor()
  const entries = Object.entries(process.env).filter(
    ([name, value]) => clean(`${name}=${value}`) === `${name}=${value}`,
  )
  return Object.fromEntries(
    entries.flatMap(([name, value]) => (value === undefined || WITHHELD.test(name) ? [] : [[name, value]])),
  )
}
