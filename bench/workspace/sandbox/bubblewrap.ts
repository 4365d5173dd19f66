import { attempt } from '../../files/index.js'
import { pathInImage } from '../image/view.js'
import { SharedNetwork } from '../network/shared-network.js'
import { CappedOutput } from '../process/capped-output.js'
import { ProcessGroups } from '../process/groups.js'
import { systemProgram } from '../process/programs.js'
import { withFewerMounts } from './fewer-mounts.js'
import { mustLeaveRoot, NOBODY } from './nobody.js'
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
  const { access, cwd } = request
  const { layer, sharedNetwork } = access
  const hosts = hostRules(access)
  // An image's LD_PRELOAD must not reach bubblewrap itself, which starts on the host.
  const isOfImage = ([name, value]: [string, string]): boolean => layer?.image.env[name] === value
  const variables = Object.entries(request.env)
  // No mark is needed: the kernel ends all processes of the namespace with its first one.
  const groups = new ProcessGroups({ cwd, env: Object.fromEntries(variables.filter((entry) => !isOfImage(entry))) })
  const start = [
    ...[...variables.filter(isOfImage), ['TMPDIR', '/tmp']].flatMap((entry) => ['--setenv', ...entry]),
    '--chdir',
    layer ? pathInImage(layer, cwd) : cwd,
    '--json-status-fd',
    String(STATUS_FD),
  ]
  const needsProxy = hosts !== 'all' && (hosts.length > 0 || access.alwaysProxy)
  const own = needsProxy && !sharedNetwork ? new SharedNetwork() : undefined
  return {
    async spawn(argv) {
      const network = hosts === 'all' ? undefined : await (sharedNetwork ?? own)?.join(hosts, access)
      const readOnly = [...(access.readOnly ?? []), ...(network?.files ?? [])]
      const rules = fileRules({ ...request, access: { ...access, readOnly } })
      const flags = [
        ...ISOLATE,
        ...(hosts === 'all' || network ? ['--share-net'] : []),
        ...userFlags(access),
        ...(layer?.mountFlags() ?? []),
        ...KERNEL_FOLDERS,
        ...(layer ? rules : withFewerMounts(rules)).flatMap(flagsFor),
      ]
      const line = [...(network?.enter ?? []), systemProgram('bwrap'), ...flags, ...start, '--', ...argv]
      // A command that removed /bin/sh from its image has broken the next one, which is no fault of the machine.
      const isPristine = !layer?.isUsed
      if (layer) layer.isUsed = true
      const child = await groups.start(line, STATUS_FD + 1, needsProxy ? network?.env : {})
      const status = new CappedOutput(4096)
      child.stdio[STATUS_FD]?.on('data', (chunk: Buffer) => status.add(chunk))
      const failedToStart = (): boolean => isPristine && child.exitCode === 1 && !status.text().includes('"exit-code"')
      return { child, failedToStart }
    },
    ownFolders: () => (layer ? [layer.folder] : []),
    close() {
      groups.kill()
      own?.close()
    },
  }
}

/** Whoever a command seems to be, its files are the user's and it has no capabilities. */
function userFlags(access: Access): string[] {
  const id = access.layer ? (access.notRoot ? NOBODY : '0') : mustLeaveRoot(access) ? NOBODY : undefined
  return id === undefined ? [] : ['--unshare-user', '--uid', id, '--gid', id]
}

function flagsFor(rule: FileRule): string[] {
  if (rule.kind === 'link') return ['--symlink', rule.target, rule.at]
  if (rule.kind === 'read' || rule.kind === 'write')
    return [rule.kind === 'write' ? '--bind' : '--ro-bind', rule.path, rule.at]
  return rule.kind === 'hiddenFile' ? ['--dev-bind', '/dev/null', rule.at] : ['--tmpfs', rule.at]
}
