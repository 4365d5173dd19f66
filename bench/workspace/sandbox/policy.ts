import { readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join, relative, resolve } from 'node:path'
import { attempt, packagePath } from '../../files/index.js'
import { TOOL_CACHES } from '../ignored.js'
import type { Layer } from '../image/layer.js'
import { rulesInImage, showsInImage } from '../image/view.js'
import { ALL_HOSTS, parseHost, type HostRule } from '../network/hosts.js'
import type { SharedNetwork } from '../network/shared-network.js'
import { isInside } from '../paths.js'
import { scratchRoot } from '../scratch.js'
import type { SandboxRequest } from './sandbox.js'
import { SYSTEM_FOLDERS, toolchainPaths, toolchainSecrets } from './toolchain.js'

/**
 * What a command may reach, beyond the system, the toolchain and its working folder.
 * Where two paths overlap, the deeper one decides; at the same path, `hidden` does.
 */
export interface Access {
  /** Paths that do not exist are skipped. Showing one `at` another place needs the `mounts` capability. */
  readOnly?: readonly (string | { path: string; at: string })[] | undefined
  writable?: Access['readOnly']
  /** Files and folders whose content cannot be read, even beneath a path that can. */
  hidden?: readonly string[] | undefined
  /** Folders that start empty and whose content is thrown away. */
  temporary?: readonly string[] | undefined
  /** True opens the whole network. By default only `allowHosts` can be reached. */
  network?: boolean | undefined
  /** `HOST` or `HOST:PORT`. `*` opens the whole network. */
  allowHosts?: readonly string[] | undefined
  /** Starts the proxy even if no host is allowed, so that refusals are heard. */
  alwaysProxy?: boolean | undefined
  /** Hears of each other host that the command asked the proxy for. */
  onRefused?: ((host: string) => void) | undefined
  /** Hears that it was let through to an allowed host. */
  onReached?: (() => void) | undefined
  /** Lets it reach the ports of other commands that are given the same. */
  sharedNetwork?: SharedNetwork | undefined
  /** It runs as nobody if it would be root, which servers such as PostgreSQL refuse. */
  notRoot?: boolean | undefined
  /** The root file system, in place of the host's system and toolchain. It needs the `mounts` capability. */
  layer?: Layer | undefined
  /** In an image, it still gets the host's toolchain, wherever the image has nothing. */
  hostPrograms?: boolean | undefined
}

/** The servers outside the sandbox that a command may reach. */
export function hostRules({ network, allowHosts = [] }: Access): HostRule[] | 'all' {
  return network || allowHosts.includes(ALL_HOSTS) ? 'all' : allowHosts.flatMap((text) => parseHost(text) ?? [])
}

export interface Grant {
  kind: 'read' | 'write'
  /** The real path on the host. A backend without mounts grants this, and can ignore `at`. */
  path: string
  at: string
}

/** What a command finds at the path `at`, and beneath it. */
export type FileRule =
  | Grant
  /** `path` is the real path on the host. */
  | { kind: 'hiddenFile' | 'hiddenFolder'; path: string; at: string }
  /** It starts empty, and the command can write in it. */
  | { kind: 'temporary'; at: string }
  /** As on the host: /bin is a link to usr/bin. */
  | { kind: 'link'; at: string; target: string }

// Not all of /etc: it also holds password hashes, private keys and registry tokens.
const PUBLIC_SETTINGS =
  /^(?:passwd|group|hosts|(?:resolv|nsswitch|gai|host)\.conf|services|protocols|localtime|os-release|mime\.types|alternatives|ld\.so\.cache|ld-musl.*|ca-certificates|crypto-policies|fonts|java.*|python[\d.]*|php)$/
/** Not its settings.xml. */
const MAVEN = ['m2.conf', 'logging', 'toolchains.xml'].map((name) => `maven/${name}`)
const CERTIFICATES = [
  'ssl/certs',
  'ssl/cert.pem',
  'ssl/openssl.cnf',
  'pki/tls/certs',
  'pki/tls/cert.pem',
  'pki/ca-trust',
]

interface SystemRules {
  grants: Grant[]
  links: FileRule[]
}

let system: SystemRules | undefined

/**
 * All that a confined command sees of the file system, whatever the backend. A path with no rule is out of reach.
 * Outer paths come first, and a later rule overrides an earlier one:
 * `read /project`, `hiddenFolder /project/tasks`, `read /project/tasks/helpers`.
 */
export function fileRules({ cwd, env, access }: SandboxRequest): FileRule[] {
  system ??= systemAndToolchain()
  const { layer } = access
  const home = env['HOME'] ?? homedir()
  // An image has a home and a /tmp of its own, which last from one command to the next.
  const own = layer ? [scratchRoot()] : ['/tmp', ...(/^\/./.test(home) ? [home] : [])]
  const standing = system.grants.filter(({ at }) => !layer || showsInImage(at, layer.image, access))
  const requested = requestedGrants(cwd, access)
  const grants = [...standing, ...requested]
  const rules: FileRule[] = [
    ...(layer ? [] : system.links),
    ...[...own, ...(access.temporary ?? [])].map((at): FileRule => ({ kind: 'temporary', at })),
    ...standing,
    // The user's project and the bundled solutions can both lie beneath a system or toolchain folder.
    ...hideUnlessGranted(process.cwd(), standing),
    ...hideUnlessGranted(packagePath('fixtures'), grants),
    // A copy's own caches start empty. Under Landlock, a hidden folder would close the folders above it.
    ...hideToolCaches(grants).filter(({ at }) => !access.temporary?.includes(at)),
    ...toolchainSecrets().flatMap((path) =>
      requested.some((granted) => granted.path === path) ? [] : hide(path, standing),
    ),
    ...requested,
    ...(access.hidden ?? []).flatMap((path) => hide(path, grants)),
  ]
  const sorted = rules.toSorted((a, b) => a.at.split('/').length - b.at.split('/').length)
  return layer ? rulesInImage(sorted, layer) : sorted
}

/** What every command on the host's system gets of /etc. */
export function systemSettings(): Grant[] {
  return (system ??= systemAndToolchain()).grants.filter(({ at }) => isInside('/etc', at))
}

function requestedGrants(cwd: string, { writable = [], readOnly = [] }: Access): Grant[] {
  return [
    ...[...writable, cwd].flatMap((entry) =>
      typeof entry === 'string' ? grant('write', entry) : grant('write', entry.path, entry.at),
    ),
    ...readOnly.flatMap((entry) =>
      typeof entry === 'string'
        ? withPackagesAround(entry).flatMap((path) => grant('read', path))
        : grant('read', entry.path, entry.at),
    ),
  ]
}

function systemAndToolchain(): SystemRules {
  const settings = [...readdirSync('/etc').filter((name) => PUBLIC_SETTINGS.test(name)), ...CERTIFICATES, ...MAVEN]
  const links = SYSTEM_FOLDERS.flatMap((at): FileRule[] => {
    const target = attempt(() => readlinkSync(at))
    return target === undefined ? [] : [{ kind: 'link', at, target }]
  })
  const folders = SYSTEM_FOLDERS.filter((folder) => !links.some(({ at }) => at === folder))
  const paths = [...folders, ...settings.map((name) => join('/etc', name)), ...toolchainPaths()]
  const outermost = [...new Set(paths)].filter(
    (path) => !paths.some((other) => other !== path && isInside(other, path)),
  )
  return { links, grants: outermost.flatMap((path) => grant('read', path)) }
}

/** A script in node_modules cannot run without the packages around it. */
function withPackagesAround(path: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(path)?.[0]
  return packages !== undefined && attempt(() => statSync(path))?.isFile()
    ? [packages, realpathSync.native(path)]
    : [path]
}

function grant(kind: Grant['kind'], path: string, at = path): Grant[] {
  const real = attempt(() => realpathSync.native(path))
  return real === undefined ? [] : [{ kind, path: real, at: resolve(at) }]
}

/** Hides `path` at each place where a grant would show it. */
function hide(path: string, grants: readonly Grant[]): FileRule[] {
  const real = attempt(() => realpathSync.native(path))
  if (real === undefined) return []
  const kind = statSync(real).isDirectory() ? 'hiddenFolder' : 'hiddenFile'
  return grants
    .filter((granted) => isInside(granted.path, real))
    .map((granted) => ({ kind, path: real, at: join(granted.at, relative(granted.path, real)) }))
}

/** A grant of exactly this path still shows it. A grant of a folder above it does not. */
function hideUnlessGranted(path: string, grants: readonly Grant[]): FileRule[] {
  const others = grants.filter((granted) => granted.path !== path)
  return hide(path, others)
}

/** npx puts the project's node_modules on PATH, and tools keep compiled copies of its latest code there. */
function hideToolCaches(grants: readonly Grant[]): FileRule[] {
  return grants
    .filter(({ path, at }) => path === at && basename(path) === 'node_modules')
    .flatMap((packages) => TOOL_CACHES.flatMap((name) => hide(join(packages.path, name), [packages])))
}
