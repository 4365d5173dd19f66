import { accessSync, constants, existsSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Writable } from 'node:stream'
import { attempt, entriesIn, kindOf, programPath, textIn } from '../../files/index.js'
import { isInside } from '../paths.js'
import { pickEnvironment } from '../process/environment.js'
import { ProcessGroups } from '../process/groups.js'
import { killDescendants } from '../process/kill.js'
import { InPlace, type PathRule } from './in-place.js'
import { asNobody } from './nobody.js'
import type { OpenSandbox, Sandbox, SandboxRequest } from './sandbox.js'

const [JOB_FD, FAILURE_FD] = [3, 4]
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty', 'ptmx', 'pts'].map((name) => `/dev/${name}`)
/** Python's multiprocessing keeps its locks here. */
const SHARED_MEMORY = '/dev/shm'
/** The sockets of programs that run a command for whoever asks. */
const CONTROL_SOCKET = / (\/\S*(?:docker|podman|containerd|lxd|incus|tmux|systemd\/private|user\/\d+\/bus)\S*)$/gm

interface Grant {
  path: string
  right: 'list' | 'read' | 'write'
  isFolder: boolean
}

/** The kernel's own access rules, which need no namespaces and no privileges. */
export const landlock: Sandbox = {
  name: 'landlock',
  capabilities: { confinesFiles: true, mounts: false, blocksNetwork: true, privatePorts: false, boundsResources: true },
  leavesOpen: 'other hosts can be reached over UDP and on TCP ports from 1024 up, and trials share loopback ports',
  probe: () => (process.platform === 'linux' ? undefined : 'it runs only on Linux'),
  open: (request) => openLandlock(request),
}

/** `overrides` lets a test stand in for an older kernel. */
export function openLandlock(
  request: SandboxRequest,
  overrides: { newestAbi?: number; hasControlSockets?: boolean } = {},
): OpenSandbox {
  const inPlace = new InPlace(request)
  // The launcher starts unconfined, so it must not get the command's NODE_OPTIONS.
  const groups = new ProcessGroups({ cwd: request.cwd, env: pickEnvironment(['LD_LIBRARY_PATH']) })
  const running = new Set<number>()
  return {
    async spawn(argv) {
      const { rules, env, closedPorts } = await inPlace.prepare()
      const paths = grantsFor([...kernelRules(rules), ...rules])
      const prefix = asNobody(request.access)
      const job = {
        argv: [...prefix, ...argv],
        changesUser: prefix.length > 0,
        env,
        paths,
        closedPorts,
        hasControlSockets: hasControlSockets(),
        ...overrides,
      }
      const launcher = [process.execPath, programPath('sandbox/landlock.js')]
      const child = await groups.start(launcher, FAILURE_FD + 1)
      const { pid = 0, stdio } = child
      running.add(pid)
      child.once('exit', () => running.delete(pid))
      let failed = false
      stdio[FAILURE_FD]?.on('data', () => (failed = true))
      const input = stdio[JOB_FD]
      if (input instanceof Writable) input.on('error', () => {}).end(JSON.stringify(job))
      return { child, failedToStart: () => failed }
    },
    ownFolders: () => inPlace.folders,
    close() {
      for (const pid of running) killDescendants(pid)
      groups.kill()
      inPlace.close()
    },
  }
}

function kernelRules(rules: readonly PathRule[]): PathRule[] {
  const memory = attempt(() => realpathSync.native(SHARED_MEMORY))
  const inUse = [realpathSync.native(tmpdir()), process.cwd(), ...rules.map(({ path }) => path)]
  const shared = memory === undefined || inUse.some((path) => isInside(memory, path)) ? [] : [memory]
  const writable = [...DEVICES.filter((path) => existsSync(path)), ...shared]
  return [{ kind: 'read', path: '/proc' }, ...writable.map((path): PathRule => ({ kind: 'write', path }))]
}

/**
 * Landlock can only allow. So a folder with something hidden in it is granted entry by entry:
 * `read /bench` and `hidden /bench/solutions` become `read /bench/checks`, `read /bench/fixtures`.
 */
function grantsFor(rules: readonly PathRule[]): Grant[] {
  const hidden = rules.filter(({ kind }) => kind === 'hidden').map(({ path }) => path)
  const around = (path: string, right: 'read' | 'write'): Grant[] => {
    const holes = hidden.filter((hole) => isInside(path, hole))
    if (holes.length === 0) return [{ path, right, isFolder: kindOf(path) === 'folder' }]
    if (holes.includes(path)) return []
    // The right to list reaches all folders beneath. A link is judged by where it leads.
    const listing: Grant[] = holes.map(kindOf).includes('folder') ? [] : [{ path, right: 'list', isFolder: true }]
    const entries = entriesIn(path).filter((entry) => !entry.isSymbolicLink())
    return [...listing, ...entries.flatMap(({ name }) => around(join(path, name), right))]
  }
  return rules.flatMap(({ kind, path }) => (kind === 'hidden' ? [] : around(path, kind)))
}

function hasControlSockets(): boolean {
  const listed = textIn('/proc/net/unix').matchAll(CONTROL_SOCKET)
  // One that was mounted into a container is not listed there.
  const sockets = ['/var/run/docker.sock', ...[...listed].map(([, path = '']) => path)]
  return sockets.some((path) => attempt(() => (accessSync(path, constants.W_OK), true)))
}
