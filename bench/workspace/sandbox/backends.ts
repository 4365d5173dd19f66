import { InputError } from '../../files/index.js'
import { bubblewrap } from './bubblewrap.js'
import { whyUnusable } from './canary.js'
import { landlock } from './landlock.js'
import type { SandboxMode } from './modes.js'
import type { Sandbox } from './sandbox.js'
import { seatbelt } from './seatbelt.js'
import { unconfined } from './unconfined.js'

/** Every backend for this system, strongest first. */
export const backends: readonly Sandbox[] = [
  ...(process.platform === 'darwin' ? [seatbelt] : [bubblewrap, landlock]),
  unconfined,
]

interface Choice {
  sandbox: Sandbox
  /** Set when no backend that confines works here. */
  problem?: string
}

const CURE =
  process.platform === 'darwin'
    ? 'Start intentbench outside any other sandbox'
    : 'Install bubblewrap and allow it user namespaces, or use Linux 6.7 or later'

let choice: Promise<Choice> | undefined

/** The backend that commands run in, in this mode. Throws an `InputError` if one is needed and none works. */
export async function sandboxFor(mode: SandboxMode): Promise<Sandbox> {
  if (mode === 'off') return unconfined
  const { sandbox, problem } = await (choice ??= strongestOf(backends))
  // The package's own tests run only its own fixtures.
  if (problem === undefined || (mode === 'auto' && process.env['INTENTBENCH_OWN_TESTS'])) return sandbox
  throw new InputError(
    `No sandbox works here (${problem}). ${CURE}. To run this code with all your permissions instead, pass --sandbox off.`,
  )
}

/** The mode for a run of only the bundled fixtures and the mock, which can do without a sandbox. */
export async function modeForOwnCode(mode: SandboxMode): Promise<SandboxMode> {
  return mode === 'auto' && (await whyNoSandbox()) !== undefined ? 'off' : mode
}

/** The name that records store for this mode. */
export async function isolationFor(mode: SandboxMode): Promise<string> {
  return (await sandboxFor(mode)).name
}

/** Why commands cannot be confined here, or undefined when they can. */
export async function whyNoSandbox(): Promise<string | undefined> {
  return (await (choice ??= strongestOf(backends))).problem
}

export async function strongestOf(candidates: readonly Sandbox[], check = whyUnusable): Promise<Choice> {
  const problems: string[] = []
  for (const sandbox of candidates.filter(({ capabilities }) => capabilities.confinesFiles)) {
    const problem = await check(sandbox)
    if (problem === undefined) return { sandbox }
    problems.push(`${sandbox.name}: ${problem}`)
  }
  return { sandbox: unconfined, problem: problems.join('; ') }
}
