import { existsSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path'
import { attempt, entriesIn, textIn } from '../../files/index.js'
import { isInside } from '../paths.js'
import { absolutePathFolders } from '../process/programs.js'

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store']
/** A private network has its own, and the machine's can change during a run. So they are always mounted. */
export const NAME_SERVICE = ['/etc/hosts', '/etc/resolv.conf']

/** Version managers, whose shims reach across their whole folder. */
const MANAGER_ROOT = /^.*?\/(?:\.?(?:pyenv|rbenv|nodenv|goenv|nvm|fnm|volta|asdf|mise|sdkman|linuxbrew)|Cellar)(?=\/)/

const TOOLCHAIN_VARIABLES = [
  ['PYENV_ROOT', 'NVM_DIR', 'VOLTA_HOME', 'ASDF_DIR', 'ASDF_DATA_DIR', 'MISE_DATA_DIR', 'CONDA_PREFIX'],
  ['JAVA_HOME', 'GOROOT', 'RUSTUP_HOME', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS', 'REQUESTS_CA_BUNDLE'],
].flat()

// Of a prefix such as ~/.local or ~/.cargo, only these: the rest can hold credentials.
// conda's Node does not start if it can see OpenSSL's settings but not read them.
const PREFIX_PARTS = [
  'lib',
  'lib64',
  'libexec',
  'include',
  'boot',
  'conf/logging',
  'pyvenv.cfg',
  'ssl/openssl.cnf',
  'ssl/cacert.pem',
  'ssl/cert.pem',
]

/** Go and a JDK need their whole folders, which these files mark. */
const WHOLE_PREFIXES = [
  ['VERSION', 'pkg/tool'],
  ['release', 'lib/modules'],
]

/** Logins and packages that lie within a toolchain, as in /usr/local/cargo. A package can be the project's latest release. */
export function toolchainSecrets(env: NodeJS.ProcessEnv = process.env): string[] {
  const inCargo = ['credentials', 'credentials.toml', 'registry', 'git']
  return Object.entries({ CARGO_HOME: inCargo, PNPM_HOME: ['store'] }).flatMap(([variable, names]) =>
    env[variable] ? names.map((name) => join(env[variable] ?? '', name)) : [],
  )
}

/** What the programs on PATH need in order to run, outside the system's folders. */
export function toolchainPaths(env: NodeJS.ProcessEnv = process.env): string[] {
  const onPath = absolutePathFolders(env).filter((path) => existsSync(path))
  const programFolders = new Set([dirname(process.execPath), ...onPath, ...onPath.flatMap(linkedFolders)])
  const paths = [
    ...[...programFolders].flatMap(installationOf),
    ...TOOLCHAIN_VARIABLES.flatMap((name) => env[name] ?? []),
    ...(env['LD_LIBRARY_PATH'] ?? '').split(delimiter),
    ...['.rustup', '.tool-versions'].map((name) => join(homedir(), name)),
  ]
  const tooWide = [homedir(), process.cwd(), tmpdir()]
  return [...new Set(paths)].filter(
    (path) => isAbsolute(path) && existsSync(path) && !isSystem(path) && !tooWide.some((wide) => isInside(path, wide)),
  )
}

function isSystem(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isInside(folder, path))
}

/** Where the links in a folder of programs lead, as those of pipx and of a Node unpacked under /opt do. */
function linkedFolders(folder: string): string[] {
  if (/^(?:\/usr)?\/s?bin$/.test(folder) || basename(folder) === '.bin') return []
  const links = entriesIn(folder).filter((entry) => entry.isSymbolicLink())
  return links.flatMap(({ name }) => attempt(() => dirname(realpathSync.native(join(folder, name)))) ?? [])
}

function installationOf(folder: string): string[] {
  const whole = MANAGER_ROOT.exec(`${folder}/`)?.[0] ?? /^.*?\/node_modules(?=\/)/.exec(folder)?.[0]
  if (whole !== undefined) return [whole]
  // The prefix of /bin is the root, whose `boot` is no part of Maven.
  if (basename(folder) !== 'bin' || folder === '/bin') return [folder]
  const prefix = dirname(folder)
  if (WHOLE_PREFIXES.some((marks) => marks.every((mark) => existsSync(join(prefix, mark))))) return [prefix]
  return [folder, ...PREFIX_PARTS.map((part) => join(prefix, part)), ...interpreterBehind(prefix)]
}

/** The Python that a virtual environment was made from. */
export function interpreterBehind(environment: string): string[] {
  const settings = textIn(join(environment, 'pyvenv.cfg'))
  const home = /^home ?= ?(\/.+)$/m.exec(settings)?.[1]?.trim()
  return home === undefined || isSystem(home) || isInside(environment, home) ? [] : installationOf(home)
}
