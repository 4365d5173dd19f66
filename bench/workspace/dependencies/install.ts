import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { attempt, Fault, readJson } from '../../files/index.js'
import { fingerprint } from '../../text/index.js'
import { copyEntries, copyEntry, copyFolder } from '../copy/clone.js'
import { DependencyFolder, findDependencyFolders, makeCacheFolders } from './dependencies.js'
import { keepingDownloads } from './downloads.js'
import { buildsIn } from './own-builds.js'
import { sandboxFor } from '../sandbox/backends.js'
import { forPreparation, type PreparationSandbox } from '../sandbox/preparation.js'
import { startHistory } from '../copy/history.js'
import { DEFAULT_IGNORED, ignoreMatcher } from '../ignored.js'
import { requireSuccess, runProcess } from '../process/process.js'
import { removeTree, scratchRoot, withScratch } from '../scratch.js'
import { exportSource, type TemplateSource } from '../copy/source.js'
import { digestOf, scanTree, type TreeListing } from '../copy/tree.js'

export interface Install {
  /** A shell line. It runs with the network and the user's registry settings, before any agent. */
  command: string
  sandbox?: PreparationSandbox | undefined
  /** Keeps installations here, for later runs. By default they last as long as this thread. */
  cacheFolder?: string | undefined
  signal?: AbortSignal | undefined
}

export interface Installed {
  folders: DependencyFolder[]
  /** What the command left in its home folder for later builds. */
  downloads?: string | undefined
  /** It was made from the very tree that uses it. */
  isExact?: boolean
}

interface Installation extends Installed {
  /** Holds what the command added to the tree. */
  store: string
  /** It depends on the manifests alone, so other versions of the code can use it. */
  portable: boolean
}

export const INSTALL_TIMEOUT_MS = 1_800_000

const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|[^/]+\.lockb?|pnpm-[\w-]+\.yaml|\.(?:npm|yarn)rc[^/]*|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|\.python-version|go\.(?:mod|sum|work)|Cargo\.toml|pom\.xml|[^/]+\.gradle(?:\.kts)?|gradle[\w-]*\.properties|[^/]+\.versions\.toml|[^/]*(?:requirements|constraints)[^/]*(?:\/[^/]+)?\.(?:txt|in)|patches\/[^/]+)$/

const DOWNLOADS = 'downloads'
const CACHES = ['__pycache__', '.gradle']

/** Leftovers of an install that do not depend on the project's code. */
const BOOKKEEPING = /(?:^|\/)(?:[^/]+\.egg-info|\.husky)(?:\/|$)/

const receiptSchema = z.object({
  schemaVersion: z.literal(1),
  installedIn: z.string(),
  folders: z.array(z.string()),
  portable: z.boolean(),
})
type Receipt = z.infer<typeof receiptSchema>

const installations = new Map<string, Installation>()
const queues = new Map<string, Promise<unknown>>()

/** Whether a change to this file can change what gets installed. */
export function declaresDependencies(path: string): boolean {
  return MANIFEST.test(path)
}

/** Installs the dependencies of the tree at `root`, adds to it whatever else the command made, and returns the folders. */
export async function installInto(root: string, install: Install): Promise<Installed> {
  const tree = scanTree(root, (path) => path === '.git')
  const { store, folders, downloads, portable } = await installationFor(root, tree, install)
  for (const [path, entry] of scanTree(store, (inner) => folders.some((folder) => folder.path === inner))) {
    if (!tree.has(path)) copyEntry(join(store, path), join(root, path), entry)
  }
  return { folders, downloads, isExact: !portable }
}

/** The dependencies of another tree; undefined if they hold anything of that tree's code. */
export async function portableDependenciesOf(source: TemplateSource, install: Install): Promise<Installed | undefined> {
  return withScratch('manifests', async (scratch) => {
    const root = join(scratch, 'repo')
    await exportSource(source, root, ignoreMatcher(DEFAULT_IGNORED))
    const tree = scanTree(root)
    // Install scripts often expect a repository, to put hooks in.
    startHistory(root, [])
    const installation = await installationFor(root, tree, install)
    return installation.portable ? installation : undefined
  })
}

/** Trees with the same manifests share an installation, unless it built something from their code. */
async function installationFor(root: string, tree: TreeListing, install: Install): Promise<Installation> {
  // An unconfined install leaves its downloads in the user's home, where a confined trial would not find them.
  const { confinesFiles } = (await sandboxFor(install.sandbox?.mode ?? 'auto')).capabilities
  const placeFor = (wanted: (path: string) => boolean): string => {
    const files = [...tree].flatMap(([path, entry]) =>
      wanted(path) ? `${path} ${digestOf(join(root, path), entry)}` : [],
    )
    const name = fingerprint([
      install.command,
      process.platform,
      process.arch,
      process.versions.modules,
      files.toSorted(),
      ...(confinesFiles ? [] : ['unconfined']),
    ])
    return join(resolve(install.cacheFolder ?? join(scratchRoot(), 'installed')), name)
  }
  const shared = placeFor(declaresDependencies)
  const exact = (): string => `${placeFor(() => true)}-built`
  const turn = (queues.get(shared) ?? Promise.resolve()).then(
    () => load(shared) ?? load(exact()) ?? runInstall(root, tree, install, { shared, exact: exact() }, confinesFiles),
  )
  queues.set(
    shared,
    turn.catch(() => {}),
  )
  return turn
}

function load(place: string): Installation | undefined {
  const receipt = join(place, 'receipt.json')
  if (!existsSync(receipt)) return undefined
  const known = installations.get(place)
  if (known) return known
  const { installedIn, folders, portable } = readJson(receipt, receiptSchema, { what: 'installation receipt' })
  const store = join(place, 'tree')
  const installation = {
    store,
    portable,
    downloads: existsSync(join(place, DOWNLOADS)) ? join(place, DOWNLOADS) : undefined,
    folders: folders.map((path) => new DependencyFolder(store, path, installedIn)),
  }
  installations.set(place, installation)
  return installation
}

async function runInstall(
  root: string,
  tree: TreeListing,
  install: Install,
  places: { shared: string; exact: string },
  isConfined: boolean,
): Promise<Installation> {
  return withScratch('install', async (scratch) => {
    const cwd = join(scratch, 'repo')
    await copyFolder(root, cwd)
    const downloads = join(scratch, DOWNLOADS)
    mkdirSync(downloads)
    const { env, sandbox } = forPreparation(install.sandbox)
    const result = await runProcess(isConfined ? keepingDownloads(install.command, downloads) : install.command, {
      cwd,
      env,
      sandbox: { ...sandbox, writable: [downloads, cwd] },
      timeoutMs: INSTALL_TIMEOUT_MS,
      signal: install.signal,
    })
    requireSuccess(`The install command \`${install.command}\``, result)
    const folders = findDependencyFolders(cwd).filter((path) => !tree.has(path))
    const made = scanTree(
      cwd,
      (path, isFolder) =>
        path === '.git' || CACHES.includes(basename(path)) || folders.includes(path) || (!isFolder && tree.has(path)),
    )
    const built = [...made].some(
      ([path, { kind }]) => kind !== 'folder' && !MANIFEST.test(path) && !BOOKKEEPING.test(path),
    )
    const holdsCode = (folder: string): boolean =>
      holdsOwnCode(folder, cwd) ||
      holdsSourceOf(folder, root, tree) ||
      buildsIn(folder, root, [...tree.keys()]).length > 0
    const portable = !built && !folders.some((path) => holdsCode(join(cwd, path)))
    const place = portable ? places.shared : places.exact
    await saveInstallation({ schemaVersion: 1, installedIn: cwd, folders, portable }, made, place)
    const installation = load(place)
    if (!installation)
      throw new Fault('task', `${place}: cannot keep the installed dependencies here. Remove this folder.`)
    return installation
  })
}

/** `pip install .`, unlike `pip install -e .`, puts one version of the project's code among its dependencies. */
function holdsOwnCode(folder: string, project: string): boolean {
  const metadata = scanTree(join(folder, 'lib'), (path) => path.split('/').length > 2 && !path.includes('.dist-info'))
  return [...metadata.keys()].some((path) => {
    const origin = basename(path) === 'direct_url.json' ? readFileSync(join(folder, 'lib', path), 'utf8') : ''
    return origin.includes(project) && !/"editable": ?true/.test(origin)
  })
}

const SOURCE = /\.(?:[cm]?[jt]sx?|py)$/
/** A smaller file, such as an empty `__init__.py`, is the same in many projects. */
const SMALLEST_SOURCE = 100

/** A `file:` dependency or an install script may copy source files, which would show one task's code to another. */
function holdsSourceOf(folder: string, root: string, tree: TreeListing): boolean {
  const sources = [...tree].filter(
    ([path, { kind, size }]) => kind === 'file' && size >= SMALLEST_SOURCE && SOURCE.test(path),
  )
  const names = new Set(sources.map(([path]) => basename(path)))
  const sizes = new Set(sources.map(([, { size }]) => size))
  const digests = new Set(sources.map(([path, entry]) => digestOf(join(root, path), entry)))
  const installed = scanTree(folder, (path, isFolder) => !isFolder && !names.has(basename(path)))
  return [...installed].some(
    ([path, entry]) =>
      entry.kind === 'file' && sizes.has(entry.size) && digests.has(digestOf(join(folder, path), entry)),
  )
}

/** Appears whole or not at all, so that a killed or a concurrent run cannot leave half an installation. */
async function saveInstallation(receipt: Receipt, made: TreeListing, place: string): Promise<void> {
  const { installedIn, folders } = receipt
  mkdirSync(dirname(place), { recursive: true })
  writeFileSync(join(dirname(place), '.gitignore'), '*\n')
  const draft = mkdtempSync(`${place}.draft-`)
  copyEntries(installedIn, join(draft, 'tree'), made)
  for (const path of [...folders, `../${DOWNLOADS}`]) {
    const [from, to] = [join(installedIn, path), join(draft, 'tree', path)]
    if (basename(path) === 'node_modules') makeCacheFolders(from)
    attempt(() => renameSync(from, to))
    if (!existsSync(to)) await copyFolder(from, to)
  }
  writeFileSync(join(draft, 'receipt.json'), JSON.stringify(receipt))
  attempt(() => renameSync(draft, place))
  removeTree(draft)
}
