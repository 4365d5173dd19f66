import { readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { basename, join, relative, resolve } from 'node:path'
import { packagePath } from '../../files/index.js'
import { attempt } from '../attempt.js'
import { TOOL_CACHES } from '../ignored.js'
import { isInside } from '../paths.js'
import { SYSTEM_FOLDERS, toolchainPaths } from './toolchain.js'

/** Where two of these overlap, the deeper path decides; at the same path, `hidden` does. */
export interface Mounts {
  /** A path appears at its own place, unless `at` gives another. Those that do not exist are passed over. */
  readOnly?: readonly (string | { path: string; at: string })[] | undefined
  writable?: readonly string[] | undefined
  /** Files and folders that look empty, even beneath something that is mounted. */
  hidden?: readonly string[] | undefined
  /** Folders that start empty and whose content is thrown away. */
  temporary?: readonly string[] | undefined
}

interface Bind {
  /** A real path on the host. */
  path: string
  at: string
  flag: '--bind' | '--ro-bind'
}

interface Step {
  at: string
  args: string[]
}

// Not all of /etc: it also holds password hashes, private keys and registry tokens.
const PUBLIC_SETTINGS =
  /^(?:passwd|group|hosts|(?:resolv|nsswitch|gai|host)\.conf|services|protocols|localtime|os-release|mime\.types|alternatives|ld\.so\.cache|ld-musl.*|ca-certificates|crypto-policies|fonts|java.*|python[\d.]*|maven|php)$/
const CERTIFICATES = [
  'ssl/certs',
  'ssl/cert.pem',
  'ssl/openssl.cnf',
  'pki/tls/certs',
  'pki/tls/cert.pem',
  'pki/ca-trust',
]

let base: { binds: Bind[]; links: Step[] } | undefined

/** Bubblewrap's arguments for an allow-list of mounts, with an empty home and /tmp. */
export function mountArguments(cwd: string, home: string, mounts: Mounts): string[] {
  base ??= systemAndToolchain()
  const asked = [
    ...(mounts.writable ?? []).flatMap((path) => bind('--bind', path)),
    ...bind('--bind', cwd),
    ...(mounts.readOnly ?? []).flatMap((entry) =>
      typeof entry === 'string'
        ? withPackagesAround(entry).flatMap((path) => bind('--ro-bind', path))
        : bind('--ro-bind', entry.path, entry.at),
    ),
  ]
  const binds = [...base.binds, ...asked]
  const steps = [
    ...base.links,
    ...['/tmp', ...(/^\/./.test(home) ? [home] : []), ...(mounts.temporary ?? [])].map(emptyFolder),
    ...base.binds.map(bindStep),
    // The user's project and the bundled solutions can both lie beneath a system or toolchain folder.
    ...masks(
      process.cwd(),
      base.binds.filter(({ path }) => path !== process.cwd()),
    ),
    ...masks(
      packagePath('fixtures'),
      binds.filter(({ path }) => path !== packagePath('fixtures')),
    ),
    // npx puts the project's node_modules on PATH, and tools leave compiled copies of its latest code there.
    ...binds
      .filter(({ path, at }) => path === at && basename(path) === 'node_modules')
      .flatMap((packages) => TOOL_CACHES.flatMap((name) => masks(join(packages.path, name), [packages]))),
    ...asked.map(bindStep),
    ...(mounts.hidden ?? []).flatMap((path) => masks(path, binds)),
  ]
  const outermostFirst = steps.toSorted((a, b) => a.at.split('/').length - b.at.split('/').length)
  return ['--proc', '/proc', '--dev', '/dev', ...outermostFirst.flatMap(({ args }) => args)]
}

function systemAndToolchain(): { binds: Bind[]; links: Step[] } {
  const settings = [...readdirSync('/etc').filter((name) => PUBLIC_SETTINGS.test(name)), ...CERTIFICATES]
  const links = SYSTEM_FOLDERS.flatMap((at) => {
    const target = attempt(() => readlinkSync(at))
    return target === undefined ? [] : [{ at, args: ['--symlink', target, at] }]
  })
  const folders = SYSTEM_FOLDERS.filter((folder) => !links.some(({ at }) => at === folder))
  const paths = [...folders, ...settings.map((name) => join('/etc', name)), ...toolchainPaths()]
  const outermost = [...new Set(paths)].filter(
    (path) => !paths.some((other) => other !== path && isInside(other, path)),
  )
  return { links, binds: outermost.flatMap((path) => bind('--ro-bind', path)) }
}

/** A script in node_modules cannot run without the packages around it. */
function withPackagesAround(path: string): string[] {
  const packages = /^.*?\/node_modules(?=\/)/.exec(path)?.[0]
  return packages !== undefined && attempt(() => statSync(path))?.isFile()
    ? [packages, realpathSync.native(path)]
    : [path]
}

function bind(flag: Bind['flag'], path: string, at = path): Bind[] {
  const real = attempt(() => realpathSync.native(path))
  return real === undefined ? [] : [{ flag, path: real, at: resolve(at) }]
}

function bindStep({ flag, path, at }: Bind): Step {
  return { at, args: [flag, path, at] }
}

function emptyFolder(at: string): Step {
  return { at, args: ['--tmpfs', at] }
}

/** Covers `path` at each place where a mount would show it. */
function masks(path: string, binds: readonly Bind[]): Step[] {
  const real = attempt(() => realpathSync.native(path))
  if (real === undefined) return []
  const isFolder = statSync(real).isDirectory()
  return binds
    .filter((mounted) => isInside(mounted.path, real))
    .map((mounted) => join(mounted.at, relative(mounted.path, real)))
    .map((at) => (isFolder ? emptyFolder(at) : { at, args: ['--dev-bind', '/dev/null', at] }))
}
