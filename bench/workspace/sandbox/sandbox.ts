import { execFile } from 'node:child_process'
import { homedir } from 'node:os'
import { codeOf, InputError } from '../../files/index.js'
import { childEnvironment } from '../process/environment.js'
import { mountArguments, type Mounts } from './mounts.js'

export const sandboxModes = ['auto', 'require', 'off'] as const
export type SandboxMode = (typeof sandboxModes)[number]

export type Isolation = 'bubblewrap' | 'unconfined'

/** The command sees the system, the toolchain and its working folder (writable), and these. */
export interface Sandbox extends Mounts {
  mode: SandboxMode
  /** Default false: the command has a loopback of its own and nothing else. */
  network?: boolean | undefined
}

/** Bubblewrap writes an `exit-code` here only if the command really started. */
export const STATUS_FD = 3

const ISOLATE = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL']

let probe: Promise<string | undefined> | undefined

/** Why bubblewrap cannot be used here, or undefined when it can. Tried once. */
export function whyNoSandbox(): Promise<string | undefined> {
  return (probe ??= tryBubblewrap())
}

/** The isolation that commands get in this mode. */
export async function isolationFor(mode: SandboxMode): Promise<Isolation> {
  if (mode === 'off') return 'unconfined'
  const problem = await whyNoSandbox()
  if (problem === undefined) return 'bubblewrap'
  if (mode === 'auto') return 'unconfined'
  throw new InputError(`The sandbox is required, but ${problem}. Fix that, or pass --sandbox auto to run unconfined.`)
}

/** The argv that runs `argv` in the sandbox. */
export function confine(argv: readonly string[], cwd: string, env: Record<string, string>, sandbox: Sandbox): string[] {
  const network = sandbox.network ? ['--share-net'] : []
  const mounts = mountArguments(cwd, env['HOME'] ?? homedir(), sandbox)
  const start = ['--setenv', 'TMPDIR', '/tmp', '--chdir', cwd, '--json-status-fd', String(STATUS_FD)]
  return ['bwrap', ...ISOLATE, ...network, ...mounts, ...start, '--', ...argv]
}

function tryBubblewrap(): Promise<string | undefined> {
  if (process.platform !== 'linux') return Promise.resolve('bubblewrap runs only on Linux')
  const args = [...ISOLATE, '--ro-bind', '/', '/', '--proc', '/proc', '--dev', '/dev', '/bin/sh', '-c', ':']
  return new Promise((done) => {
    execFile('bwrap', args, { env: childEnvironment(), timeout: 30_000 }, (error, _stdout, stderr) => {
      if (!error) done(undefined)
      else if (codeOf(error) === 'ENOENT') done('bubblewrap (bwrap) is not installed')
      else done(`bubblewrap does not work here (${stderr.trim() || error.message})`)
    })
  })
}
