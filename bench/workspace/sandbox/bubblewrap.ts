import { attempt } from '../attempt.js'
import type { HostRule } from '../network/hosts.js'
import { PrivateNetwork } from '../network/private-network.js'
import { HostProxy } from '../network/proxy.js'
import { CappedOutput } from '../process/capped-output.js'
import { ProcessGroups } from '../process/groups.js'
import { systemProgram } from '../process/programs.js'
import { fileRules, hostRules, type Access, type FileRule } from './policy.js'
import type { OpenSandbox, Sandbox, SandboxRequest } from './sandbox.js'

const ISOLATE = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL']
const KERNEL_FOLDERS = ['--proc', '/proc', '--dev', '/dev']

/** Bubblewrap writes an `exit-code` here only if the command really started. */
const STATUS_FD = 3

export const bubblewrap: Sandbox = {
  name: 'bubblewrap',
  capabilities: { confinesFiles: true, mounts: true, blocksNetwork: true, privatePorts: true, boundsResources: true },
  probe: () => (attempt(() => systemProgram('bwrap')) ? undefined : 'bwrap is not on PATH'),
  open,
}

function open(request: SandboxRequest): OpenSandbox {
  const hosts = hostRules(request.access)
  // No mark is needed: the kernel ends all processes of the namespace with its first one.
  const groups = new ProcessGroups(request)
  const start = ['--setenv', 'TMPDIR', '/tmp', '--chdir', request.cwd, '--json-status-fd', String(STATUS_FD)]
  let joined: Promise<Joined> | undefined
  return {
    async spawn(argv) {
      const network =
        hosts === 'all' || (hosts.length === 0 && !request.access.alwaysProxy)
          ? undefined
          : await (joined ??= join(hosts, request.access))
      const readOnly = [...(request.access.readOnly ?? []), ...(network?.files ?? [])]
      const flags = [
        ...ISOLATE,
        ...(hosts === 'all' || network ? ['--share-net'] : []),
        ...KERNEL_FOLDERS,
        ...fileRules({ ...request, access: { ...request.access, readOnly } }).flatMap(flagsFor),
      ]
      const line = [...(network?.enter ?? []), systemProgram('bwrap'), ...flags, ...start, '--', ...argv]
      const child = await groups.start(line, STATUS_FD + 1, network?.env)
      const status = new CappedOutput(4096)
      child.stdio[STATUS_FD]?.on('data', (chunk: Buffer) => status.add(chunk))
      return { child, failedToStart: () => child.exitCode === 1 && !status.text().includes('"exit-code"') }
    },
    close() {
      groups.kill()
      joined?.then(({ leave }) => leave()).catch(() => {})
      joined = undefined
    },
  }
}

type Joined = Awaited<ReturnType<PrivateNetwork['connect']>> & { leave: () => void }

async function join(hosts: readonly HostRule[], access: Access): Promise<Joined> {
  const [network, proxy] = [PrivateNetwork.take(), new HostProxy(hosts, access)]
  const leave = (): void => {
    proxy.close()
    network.release()
  }
  try {
    return { ...(await network.connect(hosts, proxy)), leave }
  } catch (error) {
    leave()
    throw error
  }
}

function flagsFor(rule: FileRule): string[] {
  if (rule.kind === 'link') return ['--symlink', rule.target, rule.at]
  if (rule.kind === 'read' || rule.kind === 'write')
    return [rule.kind === 'write' ? '--bind' : '--ro-bind', rule.path, rule.at]
  return rule.kind === 'hiddenFile' ? ['--dev-bind', '/dev/null', rule.at] : ['--tmpfs', rule.at]
}
