import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import type { SandboxRequest } from '../sandbox/sandbox.js'
import { killTree, TREE_MARK } from './kill.js'

/** Starts programs, each in a process group of its own, and kills them together. */
export class ProcessGroups {
  readonly #cwd: string
  readonly #env: SandboxRequest['env']
  readonly #mark: string | undefined
  readonly #leaders: number[] = []

  /** With a `mark`, which goes into the environment, `kill` also finds processes that left their group. */
  constructor({ cwd, env }: Pick<SandboxRequest, 'cwd' | 'env'>, mark?: string) {
    this.#cwd = cwd
    this.#env = mark === undefined ? env : { ...env, [TREE_MARK]: mark }
    this.#mark = mark
  }

  /** `pipes` counts the three standard streams. `env` is added to the request's. */
  async start(
    [program = '', ...args]: readonly string[],
    pipes = 3,
    env: SandboxRequest['env'] = {},
  ): Promise<ChildProcess> {
    const stdio = Array.from({ length: pipes }, () => 'pipe' as const)
    const child = spawn(program, args, { cwd: this.#cwd, env: { ...this.#env, ...env }, detached: true, stdio })
    if (child.pid === undefined) await once(child, 'spawn')
    else this.#leaders.push(child.pid)
    return child
  }

  kill(): void {
    for (const leader of this.#leaders) killTree(leader, this.#mark)
  }
}
