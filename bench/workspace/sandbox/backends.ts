import { InputError } from '../../files/index.js'
import { bubblewrap } from './bubblewrap.js'
import type { Sandbox } from './sandbox.js'
import { unconfined } from './unconfined.js'

/** Every backend, strongest first. */
export const backends: readonly Sandbox[] = [bubblewrap, unconfined]

export const sandboxModes = ['auto', 'require', 'off'] as const
export type SandboxMode = (typeof sandboxModes)[number]

/** The name of a backend, as records store it. */
export type Isolation = Sandbox['name']

interface Choice {
  sandbox: Sandbox
  /** Set when no backend that confines works here. */
  problem?: string
}

let choice: Promise<Choice> | undefined

/** The backend that commands run in, in this mode. */
export async function sandboxFor(mode: SandboxMode): Promise<Sandbox> {
  if (mode === 'off') return unconfined
  const { sandbox, problem } = await (choice ??= strongestOf(backends))
  if (problem === undefined || mode === 'auto') return sandbox
  throw new InputError(`The sandbox is required, but ${problem}. Fix that, or pass --sandbox auto to run unconfined.`)
}

/** The name that records store for this mode. */
export async function isolationFor(mode: SandboxMode): Promise<Isolation> {
  return (await sandboxFor(mode)).name
}

/** Why commands cannot be confined here, or undefined when they can. */
export async function whyNoSandbox(): Promise<string | undefined> {
  return (await (choice ??= strongestOf(backends))).problem
}

export async function strongestOf(candidates: readonly Sandbox[]): Promise<Choice> {
  const problems: string[] = []
  for (const sandbox of candidates.filter(({ capabilities }) => capabilities.confinesFiles)) {
    const problem = await sandbox.probe()
    if (problem === undefined) return { sandbox }
    problems.push(problem)
  }
  return { sandbox: unconfined, problem: problems.join(', and ') }
}
