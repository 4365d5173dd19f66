import { z } from 'zod'
import { Fault, MEBIBYTE, programText } from '../files/index.js'
import { describeEnd, type ProcessResult } from '../workspace/index.js'
import type { Module } from './bundle.js'

/** There is no evidence to be had from running this code. The message says why. */
export class NotExecutable extends Error {
  override readonly name: string = 'NotExecutable'
}

interface Calls {
  /** Source that defines `observe(function, input)`, which gives a call's outcome as JSON data. */
  harness: string
  /** For each program that brings none of its own. */
  inputs?: unknown[]
  /**
   * Load the project as its users would, once for all programs, with its libraries. A call that uses files, the network,
   * the clock or chance gives `{blocked}`, as do those after `callsMs`. Without this, such a call voids its whole column.
   */
  asInstalled?: boolean
  callsMs?: number
  callMs: number
  loadMs: number
  batchMs: number
  /**
   * `callMs` and `callsMs` count processor time, so that a busy machine gives the same outcomes. Code that only waits
   * uses none, so they also end once this many times as long has passed. By default, 1.
   */
  slowdown?: number
}

interface ScriptJob extends Calls {
  runtime: 'JavaScript'
  modules: Record<string, Module>
  /** A sandbox holds the process, so that libraries may load. */
  confined?: boolean
  /** `entry` is an expression in the module's scope. A module may be named by its path. `fresh` loads it anew for each input. */
  programs: { module: Module | string | undefined; entry: string; inputs?: unknown[]; fresh?: boolean }[]
}

interface PythonJob extends Calls {
  runtime: 'Python'
  interpreter?: string | undefined
  hashSeed?: number
  root: string
  /** Each goes to the harness's `load(program, root)`, and with `fresh` does so for each input. */
  programs: object[]
}

export type Job = ScriptJob | PythonJob

/** One program's outcomes, in the order of its inputs. */
export type Column<Outcome> = { outcomes: Outcome[] } | { problem: string }

/** Starts the process, in the folder and the sandbox that the caller chooses. */
export type Spawn = (
  command: string[],
  options: { stdin: string; env: Record<string, string>; timeoutMs: number; maxOutputBytes: number },
) => Promise<ProcessResult>

const LONGEST_RESULT = 20_000

/** Calls every program of the job in one child process. */
export async function runJob<Outcome>(job: Job, outcome: z.ZodType<Outcome>, spawn: Spawn): Promise<Column<Outcome>[]> {
  const command = commandFor(job)
  const result = await spawn(command, {
    stdin: JSON.stringify({ slowdown: 1, ...job, longestResult: LONGEST_RESULT }),
    // The code may not use the network, and Node would take longer to read certificates than to start.
    env: job.runtime === 'Python' ? { PYTHONHASHSEED: String(job.hashSeed ?? 0) } : { NODE_EXTRA_CA_CERTS: '' },
    timeoutMs: job.batchMs,
    maxOutputBytes: 32 * MEBIBYTE,
  }).catch((error: unknown) => {
    throw error instanceof Fault ? new NotExecutable(`${command[0]} cannot be started here`, { cause: error }) : error
  })
  try {
    return z
      .array(z.union([z.object({ outcomes: z.array(outcome) }), z.object({ problem: z.string() })]))
      .length(job.programs.length)
      .parse(JSON.parse(result.stdout.slice(result.stdout.lastIndexOf('\n'))))
  } catch (cause) {
    throw new NotExecutable(`the process that ran the code ${describeEnd(result)} with no result`, { cause })
  }
}

function commandFor(job: Job): string[] {
  if (job.runtime === 'Python') return [job.interpreter ?? 'python3', '-B', '-c', programText('differential/runner.py')]
  // Outside a sandbox, Node's own permissions forbid files and processes.
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission'
  const limits = job.confined ? [] : [permission, ...(job.asInstalled ? ['--allow-fs-read=*'] : [])]
  // In a function, the runner's names do not become globals that the loaded code could see.
  return [
    process.execPath,
    ...limits,
    '--no-warnings',
    '--max-old-space-size=512',
    '-e',
    `(() => {${programText('differential/runner.cjs')}})()`,
  ]
}
