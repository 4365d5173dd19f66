import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { readJson } from '../input/data.js'
import { Fault } from '../input/errors.js'
import { fingerprint } from '../text/hash.js'
import { attempt } from './attempt.js'
import { copyEntries, copyEntry, copyFolder } from './clone.js'
import { DependencyFolder, findDependencyFolders, makeCacheFolders } from './dependencies.js'
import { installEnvironment } from './environment.js'
import { describeEnd, runProcess } from './process.js'
import { makeScratch, removeTree, scratchRoot } from './scratch.js'
import { digestOf, scanTree, type Tree } from './tree.js'

export interface Install {
  /** A shell line. It runs unconfined, with the network and the user's registry settings, before any agent. */
  command: string
  /** Keeps installations here, for later runs. By default they last as long as this thread. */
  cacheFolder?: string | undefined
  signal?: AbortSignal | undefined
}

interface Installation {
  /** Holds what the command added to the tree. */
  store: string
  folders: DependencyFolder[]
}

const INSTALL_TIMEOUT_MS = 1_800_000

const MANIFEST =
  /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|[^/]+\.lockb?|pnpm-[\w-]+\.yaml|\.(?:npm|yarn)rc[^/]*|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|[^/]*(?:requirements|constraints)[^/]*(?:\/[^/]+)?\.(?:txt|in)|patches\/[^/]+)$/

/** Leftovers of an install that do not depend on the project's code. */
const BOOKKEEPING = /(?:^|\/)(?:[^/]+\.egg-info|\.husky)(?:\/|$)/

const receiptSchema = z.object({ schemaVersion: z.literal(1), installedIn: z.string(), folders: z.array(z.string()) })

const installations = new Map<string, Installation>()
const queues = new Map<string, Promise<unknown>>()

/**
 * Installs the dependencies of the tree at `root`, adds to it whatever else the command made, and returns the folders.
 * Trees with the same manifests share an installation, unless it built something from their code.
 */
export async function installInto(root: string, install: Install): Promise<DependencyFolder[]> {
  const tree = scanTree(root, (path) => path === '.git')
  const keyOf = (wanted: (path: string) => boolean): string => {
    const files = [...tree]
      .filter(([path]) => wanted(path))
      .map(([path, entry]) => `${path} ${digestOf(join(root, path), entry)}`)
    const name = fingerprint([
      install.command,
      process.platform,
      process.arch,
      process.versions.modules,
      files.toSorted(),
    ])
    return join(resolve(install.cacheFolder ?? join(scratchRoot(), 'installed')), name)
  }
  const shared = keyOf((path) => MANIFEST.test(path))
  const turn = (queues.get(shared) ?? Promise.resolve()).then(
    async () =>
      load(shared) ??
      load(keyOf(() => true)) ??
      (await installAnew(
        root,
        tree,
        install,
        shared,
        keyOf(() => true),
      )),
  )
  queues.set(
    shared,
    turn.catch(() => {}),
  )
  const { store, folders } = await turn
  for (const [path, entry] of scanTree(store, (inner) => folders.some((folder) => folder.path === inner))) {
    if (!tree.has(path)) copyEntry(join(store, path), join(root, path), entry)
  }
  return folders
}

function load(place: string): Installation | undefined {
  const receipt = join(place, 'receipt.json')
  if (!existsSync(receipt)) return undefined
  const known = installations.get(place)
  if (known) return known
  const { installedIn, folders } = readJson(receipt, receiptSchema, { what: 'installation receipt' })
  const store = join(place, 'tree')
  const installation = { store, folders: folders.map((path) => new DependencyFolder(store, path, installedIn)) }
  installations.set(place, installation)
  return installation
}

async function installAnew(
  root: string,
  tree: Tree,
  install: Install,
  shared: string,
  exact: string,
): Promise<Installation> {
  const scratch = makeScratch('install')
  const cwd = join(scratch, 'repo')
  try {
    await copyFolder(root, cwd)
    const result = await runProcess(install.command, {
      cwd,
      env: installEnvironment(),
      timeoutMs: INSTALL_TIMEOUT_MS,
      signal: install.signal,
    })
    if (result.exitCode !== 0) {
      throw new Fault(
        'task',
        `The install command \`${install.command}\` ${describeEnd(result)}:\n${result.output.slice(-2000).trim()}`,
      )
    }
    const folders = findDependencyFolders(cwd).filter((path) => !tree.has(path))
    const made = scanTree(
      cwd,
      (path, isFolder) =>
        path === '.git' || basename(path) === '__pycache__' || folders.includes(path) || (!isFolder && tree.has(path)),
    )
    const built = [...made].some(
      ([path, { kind }]) => kind !== 'folder' && !MANIFEST.test(path) && !BOOKKEEPING.test(path),
    )
    const place = built || folders.some((path) => holdsOwnCode(join(cwd, path), cwd)) ? exact : shared
    await keep(cwd, made, folders, place)
    const installation = load(place)
    if (!installation)
      throw new Fault('task', `${place}: cannot keep the installed dependencies here. Remove this folder.`)
    return installation
  } finally {
    removeTree(scratch)
  }
}

/** `pip install .`, unlike `pip install -e .`, puts one version of the project's code among its dependencies. */
function holdsOwnCode(folder: string, project: string): boolean {
  const metadata = scanTree(join(folder, 'lib'), (path) => path.split('/').length > 2 && !path.includes('.dist-info'))
  return [...metadata.keys()].some((path) => {
    const origin = basename(path) === 'direct_url.json' ? readFileSync(join(folder, 'lib', path), 'utf8') : ''
    return origin.includes(project) && !/"editable": ?true/.test(origin)
  })
}

/** Appears whole or not at all, so that a killed or a concurrent run cannot leave half an installation. */
async function keep(installedIn: string, made: Tree, folders: string[], place: string): Promise<void> {
  mkdirSync(dirname(place), { recursive: true })
  const draft = mkdtempSync(`${place}.draft-`)
  copyEntries(installedIn, join(draft, 'tree'), made)
  for (const path of folders) {
    const [from, to] = [join(installedIn, path), join(draft, 'tree', path)]
    if (basename(path) === 'node_modules') makeCacheFolders(from)
    attempt(() => renameSync(from, to))
    if (!existsSync(to)) await copyFolder(from, to)
  }
  const receipt: z.infer<typeof receiptSchema> = { schemaVersion: 1, installedIn, folders }
  writeFileSync(join(draft, 'receipt.json'), JSON.stringify(receipt))
  attempt(() => renameSync(draft, place))
  removeTree(draft)
}
