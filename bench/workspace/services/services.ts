import type { ChildProcess } from 'node:child_process'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt, Fault, programText } from '../../files/index.js'
import { clipText, redact } from '../../text/index.js'
import type { Copy, RunOptions } from '../copy/copy.js'
import { listeningPorts } from '../network/hosts.js'
import { SharedNetwork } from '../network/shared-network.js'
import { descendantsOf, workingIn } from '../process/kill.js'
import { describeEnd, type ProcessResult } from '../process/process.js'
import { hostRules } from '../sandbox/policy.js'
import { expectDaemons } from '../scratch.js'
import { lockPorts } from './port-lock.js'

export interface ServiceLines {
  run: string
  /** Is tried until it exits 0. Without it, the service must open a port or end. */
  ready?: string | undefined
  /** Seconds until it must be ready. */
  timeout?: number | undefined
}

type ServiceOptions = Omit<RunOptions, 'timeoutMs'>

const DEFAULT_SECONDS = 60
const LOG_CHARACTERS = 1500
const SHUTDOWN = { looks: 40, everyMs: 50 }

/** Servers that run in a sandbox and a copy of their own. Commands that are given `network` reach their ports. */
export class Services {
  readonly network: SharedNetwork
  readonly #copy: Copy
  readonly #unlock: (() => void) | undefined
  #running: { leader: number; kill: () => void } | undefined
  #ended: Promise<ProcessResult> | undefined
  #stopped: Promise<void> | undefined

  private constructor(copy: Copy, unlock: (() => void) | undefined) {
    this.#copy = copy
    this.#unlock = unlock
    this.network = new SharedNetwork(unlock && listeningPorts())
  }

  /** Takes `copy` over, and removes it in the end. Throws a `Fault` with the log unless all come up. */
  static async start(copy: Copy, lines: readonly ServiceLines[], options: ServiceOptions): Promise<Services> {
    let services: Services | undefined
    try {
      const isPrivate = copy.sandbox.capabilities.privatePorts && hostRules(options) !== 'all'
      services = new Services(copy, isPrivate ? undefined : await lockPorts(options.signal))
      await services.#launch(lines, options)
      return services
    } catch (error) {
      await (services ? services.stop() : copy.dispose())
      throw error
    }
  }

  /** Ends them, with all that they stored. It may be called twice. */
  stop(): Promise<void> {
    return (this.#stopped ??= this.#stop())
  }

  async #launch(lines: readonly ServiceLines[], options: ServiceOptions): Promise<void> {
    const words = [this.#unlock ? 'shared' : 'private', ...lines.flatMap(({ run, ready = '' }) => [run, ready])]
    if (!this.#copy.sandbox.capabilities.mounts) expectDaemons()
    let [current, timer]: [number, NodeJS.Timeout?] = [0]
    const problem = await new Promise<string | undefined>((settle, fail) => {
      const wait = (): void => {
        const seconds = lines[current]?.timeout ?? DEFAULT_SECONDS
        const late = lines[current]?.ready
          ? `was not ready after ${seconds} s`
          : `opened no port in ${seconds} s. Give it a \`ready\` line`
        clearTimeout(timer)
        timer = setTimeout(settle, Math.min(1000 * seconds, 2 ** 31 - 1), late).unref()
      }
      const onEvent = (line: string): void => {
        const [event, number, code] = line.split(' ')
        if (event === 'ready') return settle(undefined)
        current = Number(number)
        if (event === 'starting') wait()
        else if (event === 'exited') settle(`exited ${code}`)
        else settle('was not started, since its `ready` line passes already. Stop the server that has its port')
      }
      const onStart = (child: ChildProcess, kill: () => void): void => {
        this.#running = { leader: child.pid ?? 0, kill }
        // Its id may then become another's.
        child.once('exit', () => (this.#running = undefined))
        if (child.stdout) createInterface(child.stdout).on('line', onEvent)
        wait()
      }
      this.#ended = this.#copy.run(['/bin/sh', '-c', programText('sandbox/services.sh'), 'services', ...words], {
        ...options,
        sharedNetwork: this.network,
        notRoot: true,
        timeoutMs: Infinity,
        maxOutputBytes: 64 * 1024,
        onStart,
      })
      this.#ended.then((result) => settle(describeEnd(result)), fail)
    })
    clearTimeout(timer)
    if (problem === undefined) return
    const service = clipText(lines[current]?.run ?? '', 200)
    await this.stop()
    const log = redact((await this.#ended)?.stderr ?? '').trim()
    const shown = log === '' ? 'It printed nothing.' : `Its log:\n${log.slice(-LOG_CHARACTERS)}`
    throw new Fault('task', `The service \`${service}\` ${problem}. ${shown}`)
  }

  async #stop(): Promise<void> {
    const { mounts } = this.#copy.sandbox.capabilities
    // Outside a namespace, a PostgreSQL that is killed outright leaves its shared memory behind.
    if (!mounts) await this.#askToStop()
    this.#running?.kill()
    if (!mounts) signalAll(workingIn(dirname(this.#copy.root)), 'SIGKILL')
    await this.#ended?.catch(() => {})
    this.network.close()
    this.#copy.dispose()
    this.#unlock?.()
  }

  async #askToStop(): Promise<void> {
    const leader = this.#running?.leader
    if (leader === undefined) return
    const own = listeningPorts().filter((port) => !this.network.foreignPorts?.includes(port))
    const all = [...descendantsOf(leader), ...workingIn(dirname(this.#copy.root)).filter((pid) => pid !== leader)]
    signalAll(process.platform === 'linux' ? all : [-leader], 'SIGTERM')
    const areOpen = (): boolean => listeningPorts().some((port) => own.includes(port))
    for (let look = 0; look < SHUTDOWN.looks && areOpen(); look++) await sleep(SHUTDOWN.everyMs)
  }
}

function signalAll(pids: readonly number[], signal: NodeJS.Signals): void {
  for (const pid of new Set(pids)) attempt(() => process.kill(pid, signal))
}
