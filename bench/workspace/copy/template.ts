import { existsSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '../../files/index.js'
import { compareText } from '../../text/index.js'
import { warmCaches, type Caches } from '../dependencies/build-caches.js'
import { ownVersionsIn, usersDownloads } from '../dependencies/downloads.js'
import { installedCopiesOnPath, ownPackagesOf } from '../dependencies/own-packages.js'
import type { SandboxMode } from '../sandbox/modes.js'
import type { PythonPlaces } from './project-environment.js'
import { importRootsOf, isPythonManifest } from './python-layout.js'
import { Copy, type PreparedTree } from './copy.js'
import { DependencyFolder, findDependencyFolders, dependenciesIn } from '../dependencies/dependencies.js'
import { commitAll, markAsCrlf, OWN_GIT_ENV, packHistory, startHistory } from './history.js'
import { buildFoldersOf, DEFAULT_IGNORED, ignoreMatcher } from '../ignored.js'
import { Layer } from '../image/layer.js'
import type { Image } from '../image/root.js'
import { addFilesOf, preparingIn } from '../image/preparation.js'
import { INSTALL_TIMEOUT_MS, installInto, portableDependenciesOf, type Installed } from '../dependencies/install.js'
import { requireSuccess, runProcess } from '../process/process.js'
import { sandboxFor } from '../sandbox/backends.js'
import type { Sandbox } from '../sandbox/sandbox.js'
import { forPreparation, type PreparationSandbox } from '../sandbox/preparation.js'
import { makeScratch, removeTree, scratchRoot } from '../scratch.js'
import { exportSource, type LeaveOut, type TemplateSource } from './source.js'
import { leavesOf, scanTree } from './tree.js'

/** A shell line that runs in the template, and ends in a commit. */
export interface SetupCommand {
  run: string
  message?: string | undefined
}

export interface TemplateOptions {
  source: TemplateSource
  /** All commands run on it. The files in its working folder lie beneath the source's. */
  image?: Image | undefined
  setup?: readonly SetupCommand[] | undefined
  /** A shell line that installs dependencies. It runs once for each set of manifests, before `setup`. */
  install?: string | undefined
  /** Takes the dependencies that `install` gives for this other tree, unless it builds something from that tree's code. */
  installFrom?: TemplateSource | undefined
  /** Where installations are kept for later runs. */
  installCache?: string | undefined
  /** Without `install`: a project whose node_modules and virtual environments copies get. Default: a source folder's own. */
  dependenciesFrom?: string | undefined
  /** Without `install`: copies can read the user's Go modules, crates or Maven repository. Only where no answer can lie there. */
  usersDownloads?: boolean | undefined
  /** For `install` and `setup`. Default: the mode `auto`. */
  sandbox?: PreparationSandbox | undefined
  /** What change sets leave out, unless the template itself holds it. Default `DEFAULT_IGNORED`. */
  ignored?: readonly string[] | undefined
  /** Decides what of the source stays out. */
  leaveOut?: LeaveOut | undefined
  /** Is asked about each installed version of the project itself, by its path. Those that it names cannot be read in a copy. */
  withhold?: ((installed: string[]) => string[]) | undefined
  /** The checkouts that an editable install may lead to, if the source is only a snapshot of them. */
  originals?: readonly string[] | undefined
  /** False for copies with no `.git`, which are quicker to prepare. */
  history?: boolean | undefined
  /** The image's working folder stays as it is: with its own history, its packages among its files, and no help for Python. */
  verbatim?: boolean | undefined
  signal?: AbortSignal | undefined
}

/** A tree that is prepared once and copied for each trial. */
export interface Template {
  /** For reading only. */
  root: string
  /** Its files and links, sorted, without history and dependencies. */
  files: readonly string[]
  copy: (options: { sandbox: SandboxMode }) => Promise<Copy>
  /** Calling it is optional: the template is removed when the thread ends. */
  dispose: () => void
}

const NOTHING: Installed = { folders: [] }
const SETUP_TIMEOUT_MS = 600_000

export async function prepareTemplate(options: TemplateOptions): Promise<Template> {
  const scratch = makeScratch('template')
  try {
    const original = await build(join(scratch, 'repo'), options)
    return {
      root: original.root,
      files: leavesOf(original.tree).toSorted(compareText),
      copy: async ({ sandbox }) => Copy.of(original, await sandboxFor(sandbox)),
      dispose: () => removeTree(scratch),
    }
  } catch (error) {
    removeTree(scratch)
    throw error
  }
}

/** Gives `use` a fresh copy, and removes it afterwards. */
export async function inCopy<Result>(
  template: Template,
  sandbox: SandboxMode,
  use: (copy: Copy) => Promise<Result>,
): Promise<Result> {
  const copy = await template.copy({ sandbox })
  try {
    return await use(copy)
  } finally {
    copy.dispose()
  }
}

async function build(root: string, options: TemplateOptions): Promise<PreparedTree> {
  const { source, ignored: given = DEFAULT_IGNORED, verbatim = false, history = !verbatim, setup = [] } = options
  const withCrlf = await exportSource(source, root, ignoreMatcher(given), options.leaveOut)
  const exported = scanTree(root)
  const builds = given.length > 0 ? buildFoldersOf([...exported.keys()]) : []
  const ignored = [...new Set([...given, ...builds.filter((folder) => !DEFAULT_IGNORED.includes(folder))])]
  const isIgnored = ignoreMatcher(ignored)
  if (options.image) await addFilesOf(options.image, root, verbatim)
  if (history) {
    startHistory(root, ignored)
    markAsCrlf(root, withCrlf)
    await commitAll(root, 'Initial commit', !('folder' in source))
  }
  // What the host has installed does not fit an image. What `install` and `setup` add to an image stays in it.
  const layer =
    options.image && (setup.length > 0 || options.install) ? await Layer.over(options.image, root) : undefined
  if (layer && options.install) await runSetup(root, options.install, options, layer)
  const { folders: installed, downloads: kept, isExact } = options.image ? NOTHING : await dependenciesOf(root, options)
  if (setup.length > 0) await Promise.all(installed.map((folder) => folder.attachTo(root, { mounts: false })))
  // Setup can leave git settings that name a program, so from then on git is confined too.
  const forGit = setup.length > 0 || layer ? { mode: options.sandbox?.mode ?? 'auto' } : undefined
  for (const [index, { run, message = `Update ${index + 1}` }] of setup.entries()) {
    await runSetup(root, run, options, layer)
    if (history) await commitAll(root, message, false, forGit)
  }
  if (history) await packHistory(root, forGit)
  const all =
    !verbatim && (setup.length > 0 || options.image) ? adoptDependencies(root, (path) => exported.has(path)) : installed
  const tree = scanTree(root, (path) => path === '.git')
  const files = leavesOf(tree)
  const mayBeNewer = 'repo' in source && all === installed && !isExact
  const { dependencies, hidden } = await withoutOwnCode(all, { root, files, mayBeNewer }, options)
  const python = verbatim ? undefined : pythonPlacesOf(root, files, options, hidden.length > 0)
  const downloads = kept ?? (options.usersDownloads ? usersDownloads(files) : undefined)
  const ownVersions = downloads === undefined ? [] : (options.withhold?.(ownVersionsIn(downloads, root, files)) ?? [])
  const withheld = ownVersions.map((path) => join(downloads ?? '', path))
  const store = options.installCache ?? join(scratchRoot(), 'installed')
  let warm: Promise<Caches> | undefined
  const cachesIn = async (sandbox: Sandbox): Promise<Caches> =>
    options.image || !sandbox.capabilities.confinesFiles
      ? {}
      : (warm ??= warmCaches({ root, files, downloads, hidden: withheld, store }, sandbox))
  const image = layer?.asImage ?? options.image
  return {
    root,
    tree,
    history: scanTree(root, (path) => tree.has(path)),
    dependencies,
    hidden: [...hidden, ...withheld],
    cachesIn,
    python,
    image,
    isIgnored,
  }
}

/** `mayBeNewer` says that the folders were installed for another version of the code. */
async function withoutOwnCode(
  folders: DependencyFolder[],
  { root, files, mayBeNewer }: { root: string; files: readonly string[]; mayBeNewer: boolean },
  { withhold }: TemplateOptions,
): Promise<Pick<PreparedTree, 'dependencies' | 'hidden'>> {
  if (!withhold) return { dependencies: folders, hidden: [] }
  const own = ownPackagesOf(root, files)
  const found = folders.map((folder) => {
    const packages = folder.copiesOf(own)
    const builds = mayBeNewer ? folder.buildsOf(root, files) : []
    const isApart = ({ path }: { path: string }): boolean =>
      !packages.some((other) => `${path}/`.startsWith(`${other.path}/`))
    return { folder, copies: [...packages, ...builds.filter(isApart)] }
  })
  const names = withhold(found.flatMap(({ folder, copies }) => copies.map(({ path }) => join(folder.path, path))))
  const dependencies: DependencyFolder[] = []
  const hidden = new Set(installedCopiesOnPath(own))
  for (const { folder, copies } of found) {
    const withheld = copies.filter(({ path }) => names.includes(join(folder.path, path)))
    for (const { place } of copies) hidden.delete(place)
    for (const { place } of withheld) hidden.add(place)
    dependencies.push(await folder.without(withheld))
  }
  return { dependencies, hidden: [...hidden] }
}

function pythonPlacesOf(
  root: string,
  files: readonly string[],
  { source, originals, dependenciesFrom }: TemplateOptions,
  isInstalled: boolean,
): PythonPlaces | undefined {
  if (!files.some((path) => path.endsWith('.py'))) return undefined
  const origin = 'folder' in source ? source.folder : 'repo' in source ? source.repo : source.workTree
  const checkouts = [...(originals ?? [origin]), ...(dependenciesFrom === undefined ? [] : [dependenciesFrom])]
  // Loose scripts are found as they would be in the user's shell.
  const isPackaged = isInstalled || originals !== undefined || files.some(isPythonManifest)
  return {
    importRoots: isPackaged ? importRootsOf(root, files) : [],
    originals: [...new Set(checkouts.flatMap((path) => attempt(() => realpathSync(path)) ?? []))],
  }
}

async function dependenciesOf(root: string, options: TemplateOptions): Promise<Installed> {
  const { source, install: command, installFrom, installCache: cacheFolder, signal } = options
  const fits = ({ path }: DependencyFolder): boolean =>
    existsSync(dirname(join(root, path))) && !existsSync(join(root, path))
  if (command === undefined) {
    const project = options.dependenciesFrom ?? ('folder' in source ? source.folder : undefined)
    return project === undefined ? NOTHING : { folders: dependenciesIn(realpathSync(project)).filter(fits) }
  }
  const install = { command, cacheFolder, signal, sandbox: options.sandbox }
  const shared = installFrom && (await portableDependenciesOf(installFrom, install))
  return shared ? { ...shared, folders: shared.folders.filter(fits) } : installInto(root, install)
}

/** Setup may have installed or changed dependencies. They move out of the tree, with those changes. */
function adoptDependencies(root: string, isSource: (path: string) => boolean): DependencyFolder[] {
  const store = join(dirname(root), 'dependencies')
  return findDependencyFolders(root)
    .filter((path) => !isSource(path))
    .map((path) => DependencyFolder.movedTo(store, root, path))
}

async function runSetup(
  cwd: string,
  line: string,
  { signal, sandbox: given, install }: TemplateOptions,
  layer?: Layer,
): Promise<void> {
  const { env, sandbox } = layer ? preparingIn(layer, given) : forPreparation(given)
  const result = await runProcess(line, {
    cwd,
    env: { ...env, ...OWN_GIT_ENV },
    sandbox,
    signal,
    timeoutMs: line === install ? INSTALL_TIMEOUT_MS : SETUP_TIMEOUT_MS,
  })
  requireSuccess(`The ${line === install ? 'install' : 'setup'} command \`${line}\``, result)
}
