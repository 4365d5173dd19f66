import { spawn, type ChildProcess } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { Server, Socket } from 'node:net'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import { attempt, programPath, textIn } from '../../files/index.js'
import { systemProgram } from '../process/programs.js'
import { makeScratch, removeTree } from '../scratch.js'
import { formatAddress, parseHost, type Address, type HostRule } from './hosts.js'
import { proxyEnvironment, type HostProxy } from './proxy.js'
import { routesFor } from './routes.js'

const HOLD = ['--unshare-user', '--unshare-net', '--cap-add', 'CAP_NET_BIND_SERVICE', '--dev-bind', '/', '/']
const RESOLVER = 'nameserver 127.77.255.53\noptions attempts:1\n'
const PROXY: Address = { host: '127.0.0.1', port: 0 }

const messageSchema = z.object({ pid: z.number(), port: z.number(), error: z.string(), lookedUp: z.string() }).partial()

interface Listener {
  server: Server
  port: number
}

/** Networks that carried no packet are as good as new, and save the next command the start of a process. */
const unused: PrivateNetwork[] = []

/** A network with only a loopback, on which the harness listens. Any number of commands can join it. */
export class PrivateNetwork {
  readonly #holder: ChildProcess
  readonly #folder = makeScratch('network')
  readonly #listeners = new Map<string, Listener>()
  #serve = new Map<string, (client: Socket) => void>()
  #proxy: HostProxy | undefined
  #hostsFile = ''
  #complaint = ''
  /** Of the program in the network. Bubblewrap itself stays outside. */
  #pid: number | undefined

  private constructor() {
    const args = [...HOLD, '--', process.execPath, programPath('sandbox/network.js')]
    this.#holder = spawn(systemProgram('bwrap'), args, {
      cwd: '/',
      env: { LD_LIBRARY_PATH: process.env['LD_LIBRARY_PATH'] },
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    })
    this.#holder.stderr?.on('data', (chunk: Buffer) => (this.#complaint += chunk.toString()))
    this.#holder.on('error', ({ message }) => (this.#complaint += message))
    this.#holder.on('message', (message) => {
      const name = parseHost(messageSchema.parse(message).lookedUp ?? '')?.host
      // A name with no dot, or this machine's own, is no host on the internet.
      if (name?.includes('.') && name !== hostname().toLowerCase()) this.#proxy?.refuse(name)
    })
    writeFileSync(join(this.#folder, 'resolv.conf'), RESOLVER)
  }

  static take(): PrivateNetwork {
    for (let network = unused.pop(); network; network = unused.pop()) {
      if (network.#isUnused()) return network
      network.#end()
    }
    return new PrivateNetwork()
  }

  /** Opens the ways out. Returns the words that start a program in this network, and what that program needs. */
  async connect(
    rules: readonly HostRule[],
    proxy: HostProxy,
  ): Promise<{ enter: string[]; env: Record<string, string>; files: { path: string; at: string }[] }> {
    const { routes, hostsFile } = routesFor(rules)
    this.#proxy = proxy
    this.#serve = new Map([
      [formatAddress(PROXY), (client) => proxy.serve(client)],
      ...routes.map(
        ({ inside, outside }) => [formatAddress(inside), (client: Socket) => proxy.relay(client, outside)] as const,
      ),
    ])
    for (const [key, { server }] of this.#listeners) {
      if (this.#serve.has(key)) continue
      server.close()
      this.#listeners.delete(key)
    }
    for (const { inside } of routes) {
      // A name is still reached through the proxy where its low port cannot be had.
      await this.#listen(inside).catch((error: unknown) => (inside.port < 1024 ? undefined : Promise.reject(error)))
    }
    const { port } = await this.#listen(PROXY)
    if (hostsFile !== this.#hostsFile) writeFileSync(join(this.#folder, 'hosts'), (this.#hostsFile = hostsFile))
    return {
      enter: [
        systemProgram('nsenter', ['/usr/bin', '/bin']),
        '-t',
        String(this.#pid),
        '-U',
        '-n',
        '--preserve-credentials',
        '--',
      ],
      env: proxyEnvironment(port),
      files: ['hosts', 'resolv.conf'].map((name) => ({ path: join(this.#folder, name), at: join('/etc', name) })),
    }
  }

  /** Call it once, after its commands were killed. */
  release(): void {
    this.#proxy = undefined
    this.#serve = new Map()
    if (!this.#isUnused()) return this.#end()
    this.#keepAlive(false)
    unused.push(this)
  }

  async #listen(address: Address): Promise<Listener> {
    const key = formatAddress(address)
    const known = this.#listeners.get(key)
    if (known) return known
    this.#keepAlive(true)
    const listener = await this.#ask(address)
    Object.assign(listener.server, { allowHalfOpen: true, noDelay: true })
    listener.server.unref().on('connection', (client) => (this.#serve.get(key) ?? (() => client.destroy()))(client))
    this.#listeners.set(key, listener)
    return listener
  }

  #ask(address: Address): Promise<Listener> {
    return new Promise((done, fail) => {
      const onEnd = (): void => fail(new Error(`The private network did not start: ${this.#complaint.trim()}`))
      const onMessage = (message: unknown, server: unknown): void => {
        const { pid, port, error, lookedUp } = messageSchema.parse(message)
        if (lookedUp !== undefined) return
        this.#pid ??= pid
        this.#holder.off('close', onEnd).off('message', onMessage)
        if (port !== undefined && server instanceof Server) done({ server, port })
        else fail(new Error(`The private network cannot listen: ${error}`))
      }
      this.#holder.once('close', onEnd).on('message', onMessage).send(address)
    })
  }

  #isUnused(): boolean {
    return this.#holder.connected && /^ *lo: *0 /m.test(textIn(`/proc/${this.#pid}/net/dev`))
  }

  #keepAlive(wanted: boolean): void {
    const { stderr, channel } = this.#holder
    for (const handle of [this.#holder, channel, stderr instanceof Socket ? stderr : undefined]) {
      if (wanted) handle?.ref()
      else handle?.unref()
    }
  }

  #end(): void {
    for (const { server } of this.#listeners.values()) server.close()
    if (this.#holder.connected) this.#holder.disconnect()
    this.#keepAlive(false)
    attempt(() => removeTree(this.#folder))
  }
}
