import type { ChildProcess } from 'node:child_process'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { codeOf, Fault, MEBIBYTE, messageOf } from '../../files/index.js'
import type { SandboxMode } from '../sandbox/modes.js'
import { redact } from '../../text/index.js'
import { withoutRetries } from '../network/registries.js'
import { CappedOutput } from './capped-output.js'
import { childEnvironment } from './environment.js'
import { watchLimits, type Limits } from './limits.js'
import { sandboxFor } from '../sandbox/backends.js'
import { hostRules, type Access } from '../sandbox/policy.js'
import type { Capabilities, OpenSandbox, Sandbox, SandboxedProcess } from '../sandbox/sandbox.js'
import { scratchRoot, trackGroup } from '../scratch.js'

/** A line for `/bin/sh`, or a program and its arguments. */
export type Command = string | readonly string[]

export interface ProcessOptions {
  cwd: string
  /** Wall-clock limit. Past it the whole process tree is killed, and the result says `timedOut`. */
  timeoutMs: number
  /** Aborting kills the whole process tree and rejects with the signal's reason. */
  signal?: AbortSignal | undefined
  stdin?: string | Uint8Array | undefined
  /** Added to a short allow-list (PATH, HOME, LANG, …). Nothing else is inherited. */
  env?: Readonly<Record<string, string>> | undefined
  /** For each stream; the head and the tail are kept. Default 1 MiB. */
  maxOutputBytes?: number | undefined
  /** Without it the command is unconfined. */
  sandbox?: (Access & { mode: SandboxMode }) | undefined
  /** Makes a shell line's "not found" or "permission denied" a `Fault('spawn')`, as it always is for an argv. */
  mustStart?: boolean | undefined
  /** In place of the default limits, where the sandbox can bound a command. */
  limits?: Partial<Limits> | undefined
  /** Sees all of standard output as it comes, whatever the cap. */
  onStdout?: ((chunk: Buffer) => void) | undefined
  /** For a command that runs until it is told. `kill` ends the whole process tree, and there is still a result. */
  onStart?: ((child: ChildProcess, kill: () => void) => void) | undefined
}

export interface ProcessResult {
  /** Null when a signal or the timeout ended it. In the sandbox a signal shows as 128 plus its number. */
  exitCode: number | null
  signal: NodeJS.Signals | null
  timedOut: boolean
  /** The limit for which it was killed, such as `2048 processes`. */
  exceeded?: string | undefined
  stdout: string
  stderr: string
  /** Both streams, in the order of arrival. */
  output: string
  /** `stdout` or `stderr` lost its middle. */
  truncated: boolean
  durationMs: number
  /** The name of the sandbox that it ran in. */
  isolation: string
  /** What that sandbox enforced. */
  capabilities: Capabilities
}

// Our shell's own name in its messages, which tells them from those of any shell that the command starts.
const SHELL_NAME = 'shell'
const LONGEST_TIMER_MS = 2 ** 31 - 1
const PIPE_GRACE_MS = 250

/** Runs a command to its end, within limits. Whatever it left running ends with it. */
export async function runProcess(command: Command, options: ProcessOptions): Promise<ProcessResult> {
  return runIn(await sandboxFor(options.sandbox?.mode ?? 'off'), options.sandbox ?? {}, command, options)
}

/** As `runProcess`, in a backend that is already chosen. */
export async function runIn(
  sandbox: Sandbox,
  access: Access,
  command: Command,
  options: Omit<ProcessOptions, 'sandbox'>,
): Promise<ProcessResult> {
  options.signal?.throwIfAborted()
  const started = performance.now()
  const cwd = resolve(options.cwd)
  const noRetries = sandbox.capabilities.blocksNetwork && withoutRetries(hostRules(access))
  const env = childEnvironment({ ...noRetries, ...options.env }, access.layer?.image.env)
  const opened = sandbox.open({ cwd, env, access })
  const { child, failedToStart } = await start(opened, command, cwd)
  const { stdout, stderr, output } = capture(child, options)
  child.stdin?.on('error', () => {}).end(options.stdin)
  options.onStart?.(child, opened.close)
  let exceeded: string | undefined
  if (sandbox.capabilities.boundsResources) {
    const writable = access.writable?.map((entry) => (typeof entry === 'string' ? entry : entry.path))
    const folders = [...(writable?.length ? writable : [cwd]), ...(opened.ownFolders?.() ?? [])]
    const inMemory = sandbox.capabilities.mounts
      ? ['/tmp', '/dev', env['HOME'] ?? '/', ...(access.temporary ?? [])]
      : []
    const endWatch = watchLimits({ leader: child.pid ?? 0, folders, inMemory }, options.limits ?? {}, (what) => {
      exceeded = what
      opened.close()
    })
    child.once('exit', endWatch)
  }
  const timedOut = await supervise(child, options, opened.close)
  options.signal?.throwIfAborted()
  const result: ProcessResult = {
    exitCode: timedOut ? null : child.exitCode,
    signal: child.signalCode,
    timedOut,
    exceeded,
    stdout: stdout.text(),
    stderr: stderr.text(),
    output: output.text(),
    truncated: stdout.truncated || stderr.truncated,
    durationMs: performance.now() - started,
    isolation: sandbox.name,
    capabilities: sandbox.capabilities,
  }
  const refusal = failedToStart() ? result.stderr.trim() : options.mustStart ? shellRefusal(result) : undefined
  if (refusal !== undefined) throw cannotStart(command, refusal)
  return result
}

/** How a command ended, to follow its name in a sentence: "exited 2". */
export function describeEnd({ timedOut, exceeded, exitCode, signal, durationMs }: ProcessResult): string {
  if (exceeded !== undefined) return `was killed for using more than ${exceeded}`
  if (timedOut) return `timed out after ${Math.round(durationMs / 100) / 10} s`
  return exitCode === null ? `was killed by ${signal}` : `exited ${exitCode}`
}

/** The output of a step that prepares a task. If it failed, this throws a `Fault` with the end of its log. */
export function requireSuccess(step: string, result: ProcessResult): string {
  if (result.exitCode === 0) return result.stdout
  throw new Fault('task', `${step} ${describeEnd(result)}:\n${redact(result.output).slice(-2000).trim()}`)
}

async function start(opened: OpenSandbox, command: Command, cwd: string): Promise<SandboxedProcess> {
  const argv = typeof command === 'string' ? ['/bin/sh', '-c', command, SHELL_NAME] : command
  // The reaper must be there before the child is.
  scratchRoot()
  try {
    return await opened.spawn(argv)
  } catch (error) {
    opened.close()
    // The missing program can be the backend's own.
    const program = error instanceof Error && 'path' in error ? String(error.path) : argv[0]
    const missing = existsSync(cwd) ? `${program} was not found. Install it or fix PATH.` : `${cwd} does not exist.`
    throw cannotStart(command, codeOf(error) === 'ENOENT' ? missing : messageOf(error))
  }
}

function capture(
  child: ChildProcess,
  { maxOutputBytes = MEBIBYTE, onStdout }: ProcessOptions,
): Record<'stdout' | 'stderr' | 'output', CappedOutput> {
  const stdout = new CappedOutput(maxOutputBytes)
  const stderr = new CappedOutput(maxOutputBytes)
  const output = new CappedOutput(maxOutputBytes)
  child.stdout?.on('data', (chunk: Buffer) => {
    stdout.add(chunk)
    output.add(chunk)
    onStdout?.(chunk)
  })
  child.stderr?.on('data', (chunk: Buffer) => {
    stderr.add(chunk)
    output.add(chunk)
  })
  return { stdout, stderr, output }
}

/** Waits for the child to end, kills what it left running, and says whether it ran out of time. */
function supervise(child: ChildProcess, { timeoutMs, signal }: ProcessOptions, kill: () => void): Promise<boolean> {
  const untrack = trackGroup(child.pid ?? 0)
  let timedOut = false
  let timer = setTimeout(
    () => {
      timedOut = true
      kill()
    },
    Math.min(timeoutMs, LONGEST_TIMER_MS),
  )
  if (signal?.aborted) kill()
  signal?.addEventListener('abort', kill)
  child.once('exit', () => {
    clearTimeout(timer)
    // A busy event loop can run the timer before it hears of an exit that came in time.
    timedOut &&= child.signalCode !== null
    signal?.removeEventListener('abort', kill)
    kill()
    untrack()
    // A process that escaped may hold the pipes open. The last turn of the loop reads what is already in them.
    timer = setTimeout(() => setImmediate(() => child.stdio.forEach((pipe) => pipe?.destroy())), PIPE_GRACE_MS)
  })
  return new Promise((done) => {
    child.once('close', () => {
      clearTimeout(timer)
      done(timedOut)
    })
  })
}

function shellRefusal({ exitCode, stderr }: ProcessResult): string | undefined {
  if (exitCode !== 126 && exitCode !== 127) return undefined
  return stderr.split('\n').findLast((line) => line.startsWith(`${SHELL_NAME}: `))
}

function cannotStart(command: Command, why: string): Fault {
  const line = typeof command === 'string' ? command : command.join(' ')
  return new Fault('spawn', `Cannot start \`${line.slice(0, 200)}\`: ${why}`)
}
