import { once } from 'node:events'
import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:net'
import { homedir } from 'node:os'
import { dirname, join, relative } from 'node:path'
import { attempt } from '../../files/index.js'
import { allows, listeningPorts, type HostRule } from '../network/hosts.js'
import { HostProxy, proxyEnvironment } from '../network/proxy.js'
import { isInside } from '../paths.js'
import { makeScratch, removeTree } from '../scratch.js'
import { fileRules, hostRules, type FileRule } from './policy.js'
import type { SandboxRequest } from './sandbox.js'

/** A rule about a real path of the host. Outer paths come first, and the deepest rule decides. */
export interface PathRule {
  kind: 'read' | 'write' | 'hidden'
  path: string
}

/** What a backend without mounts or a network of its own needs, in order to start a command. */
export interface Confinement {
  rules: PathRule[]
  env: Record<string, string>
  /** Undefined when the whole network is open. */
  closedPorts: number[] | undefined
}

const FIRST_UNPRIVILEGED_PORT = 1024

/** Gives a command a home, a temporary folder and a proxy of its own, on the host's file system and loopback. */
export class InPlace {
  readonly folders: string[] = []
  readonly #request: SandboxRequest
  readonly #cleanUps: (() => void)[] = []
  #confinement: Promise<Confinement> | undefined

  constructor(request: SandboxRequest) {
    this.#request = request
  }

  prepare(): Promise<Confinement> {
    return (this.#confinement ??= this.#prepare())
  }

  close(): void {
    for (const cleanUp of this.#cleanUps.splice(0)) attempt(cleanUp)
  }

  async #prepare(): Promise<Confinement> {
    const { env, access } = this.#request
    const own = makeScratch('own')
    this.folders.push(own)
    this.#cleanUps.push(() => removeTree(own))
    const seen = fileRules(this.#request)
    const [home, TMPDIR] = [env['HOME'] ?? homedir(), join(own, 't')]
    mkdirSync(TMPDIR)
    const hasOwnHome = seen.some(({ kind, at }) => kind === 'write' && at === home)
    const folders = { TMPDIR, HOME: hasOwnHome ? home : mirrorHome(home, join(own, 'home'), seen) }
    // Java reads neither variable.
    const JAVA_TOOL_OPTIONS = `-Duser.home="${folders.HOME}" -Djava.io.tmpdir="${TMPDIR}" ${env['JAVA_TOOL_OPTIONS'] ?? ''}`
    // git gives up if it can see /etc/gitconfig but not read it.
    const inside = { GIT_CONFIG_NOSYSTEM: '1', ...env, ...folders, JAVA_TOOL_OPTIONS }
    const rules: PathRule[] = [...pathRules(seen), { kind: 'write', path: own }]
    const hosts = hostRules(access)
    if (hosts === 'all') return { rules, env: inside, closedPorts: undefined }
    const proxy = hosts.length === 0 && !access.alwaysProxy ? undefined : await this.#startProxy(hosts)
    const privileged = Array.from({ length: FIRST_UNPRIVILEGED_PORT - 1 }, (_, index) => index + 1)
    return {
      rules,
      env: { ...inside, ...(proxy !== undefined && { ...proxyEnvironment(proxy), NODE_USE_ENV_PROXY: '1' }) },
      closedPorts: [...privileged, ...(access.sharedNetwork?.foreignPorts ?? listeningPorts())].filter(
        // A low port, once open, would be open on every host.
        (port) =>
          port !== proxy &&
          !allows(port < FIRST_UNPRIVILEGED_PORT ? withPorts(hosts) : hosts, { host: 'localhost', port }),
      ),
    }
  }

  async #startProxy(hosts: readonly HostRule[]): Promise<number> {
    const proxy = new HostProxy(hosts, this.#request.access)
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => proxy.serve(client))
    this.#cleanUps.push(
      () => proxy.close(),
      () => server.close(),
    )
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const address = server.address()
    if (address === null || typeof address === 'string') throw new Error('The proxy has no port.')
    return address.port
  }
}

function withPorts(hosts: readonly HostRule[]): HostRule[] {
  return hosts.filter(({ port }) => port !== undefined)
}

/** An empty home, with a link to each path in the real one that can be read, such as ~/.rustup or ~/.npmrc. */
function mirrorHome(real: string, mirror: string, rules: readonly FileRule[]): string {
  mkdirSync(mirror)
  const linked: string[] = []
  for (const rule of rules) {
    const { at } = rule
    if (rule.kind !== 'read' || !isInside(real, at) || linked.some((outer) => isInside(outer, at))) continue
    if (at === real) return real
    const link = join(mirror, relative(real, at))
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(rule.path, link)
    linked.push(at)
  }
  return mirror
}

/** Without mounts, a folder that should start empty is hidden instead, unless it lies in a writable one. */
function pathRules(rules: readonly FileRule[]): PathRule[] {
  const writable = rules.filter(({ kind }) => kind === 'write')
  const byPath = new Map<string, PathRule['kind']>()
  for (const rule of rules) {
    if (rule.kind === 'read' || rule.kind === 'write') byPath.set(rule.path, rule.kind)
    else if ('path' in rule) byPath.set(rule.path, 'hidden')
    else if (rule.kind === 'temporary' && existsSync(rule.at) && !writable.some(({ at }) => isInside(at, rule.at)))
      byPath.set(realpathSync.native(rule.at), 'hidden')
  }
  return [...byPath].map(([path, kind]) => ({ kind, path })).toSorted((a, b) => a.path.length - b.path.length)
}
