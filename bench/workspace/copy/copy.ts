import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { basename, delimiter, dirname, join, parse, resolve } from 'node:path'
import { attempt } from '../../files/index.js'
import { compareTrees, type Change, type ScannedFolder } from './changes.js'
import { copyEntries, copyEntry, copyFolder } from './clone.js'
import type { AttachedDependencies, DependencyFolder } from '../dependencies/dependencies.js'
import { attachCaches, type AttachedCaches, type Caches } from '../dependencies/build-caches.js'
import { renderDiff, type DiffLimits } from './diff.js'
import { Layer } from '../image/layer.js'
import { programsReplaced, type Image } from '../image/root.js'
import { pathInImage, withHostPrograms } from '../image/view.js'
import type { IsIgnored } from '../ignored.js'
import { isInside, PathEscape } from '../paths.js'
import { runIn, type Command, type ProcessOptions, type ProcessResult } from '../process/process.js'
import { projectEnvironment, writePythonHook, type PythonPlaces } from './project-environment.js'
import type { Access } from '../sandbox/policy.js'
import type { Sandbox } from '../sandbox/sandbox.js'
import { makeScratch, removeTree } from '../scratch.js'
import { isUntouched, scanTree, type TreeListing } from './tree.js'

/** What a copy is made from, and compared with. */
export interface PreparedTree extends ScannedFolder {
  /** The entries of `.git`, which `tree` leaves out. */
  history: TreeListing
  dependencies: readonly DependencyFolder[]
  isIgnored: IsIgnored
  /** Other versions of the project, which no command may read. */
  hidden: readonly string[]
  /** Undefined for a project with no Python. */
  python: PythonPlaces | undefined
  image?: Image | undefined
  cachesIn: (sandbox: Sandbox) => Promise<Caches>
}

/** `cwd` is a folder within the copy; by default, its root. */
export type RunOptions = Omit<ProcessOptions, 'cwd' | 'sandbox'> &
  Access & {
    cwd?: string | undefined
    /** A folder to put before all others, for variables such as PATH. */
    searchFirst?: Readonly<Record<string, string>> | undefined
    /** It is a tool of the harness, such as git, which an image may lack. */
    outsideImage?: boolean | undefined
  }

// Up to here, starting `cp` costs more than it saves.
const MOST_ENTRIES_IN_PROCESS = 300

/** A throwaway copy of a template. Its `.git` belongs to the trial: the harness neither reads it nor runs git there. */
export class Copy {
  readonly root: string
  readonly sandbox: Sandbox
  readonly #original: PreparedTree
  readonly #scratch = makeScratch('copy')
  readonly #hook = join(this.#scratch, 'python')
  /** Files as they were just after copying. It holds only those whose change time would show any later write. */
  #asCopied: TreeListing = new Map()
  #attached: AttachedDependencies[] = []
  #caches: AttachedCaches = {}
  #layer: Layer | undefined
  #standing: Pick<Access, 'readOnly' | 'allowHosts'> = {}

  private constructor(original: PreparedTree, sandbox: Sandbox) {
    this.#original = original
    this.sandbox = sandbox
    this.root = join(this.#scratch, 'repo')
  }

  static async of(original: PreparedTree, sandbox: Sandbox): Promise<Copy> {
    const copy = new Copy(original, sandbox)
    try {
      await copy.#fill()
      return copy
    } catch (error) {
      copy.dispose()
      throw error
    }
  }

  /** What every later command here gets, besides its own access. */
  alwaysAllow(access: Pick<Access, 'readOnly' | 'allowHosts'>): void {
    this.#standing = access
  }

  /** Runs a command here, in this copy's sandbox, with the project's own programs first on PATH. */
  run(command: Command, options: RunOptions): Promise<ProcessResult> {
    ensureFolder(this.root)
    const layer = options.outsideImage ? undefined : this.#layer
    const host = layer && options.hostPrograms ? withHostPrograms(command, layer.image) : undefined
    const places = { root: layer?.image.workdir ?? this.root, hook: this.#hook }
    const env = projectEnvironment(places, this.#original, { ...this.#caches.env, ...options.env }, layer?.image.env)
    for (const [name, folder] of Object.entries(options.searchFirst ?? {}))
      env[name] = [folder, env[name]].filter(Boolean).join(delimiter)
    if (host) env['PATH'] = [env['PATH'], ...host.folders].join(delimiter)
    const readOnly = [...(options.readOnly ?? []), ...(host?.readOnly ?? [])]
    return runIn(this.sandbox, this.#accessFor({ ...options, readOnly, layer }), host?.command ?? command, {
      ...options,
      cwd: resolve(this.root, options.cwd ?? ''),
      env: { TMPDIR: join(this.#scratch, 'tmp'), ...env },
    })
  }

  /** The root file system of its commands, unless that is the host's. */
  get image(): Image | undefined {
    return this.#original.image
  }

  /** What its commands call a path of the host. */
  pathInside(path: string): string {
    return this.#layer ? pathInImage(this.#layer, path) : path
  }

  /** The image's programs that commands have changed, or covered with another of the same name. */
  replacedPrograms(): string[] {
    return this.#layer ? programsReplaced(this.#layer.image, this.#layer.asImage) : []
  }

  /** Throws away what commands wrote in the image, outside the copy. */
  async resetImage(): Promise<void> {
    if (!this.image || this.#layer?.isUsed === false) return
    this.#layer?.dispose()
    this.#layer = await Layer.over(this.image, this.root)
  }

  /** Makes another copy's changes here too. */
  repeatChanges(from: Copy, wanted: (path: string) => boolean = () => true): void {
    const changes = from.changes().filter(({ path }) => wanted(path))
    for (const change of changes) {
      if (change.kind === 'renamed') this.#clear(change.from, false)
      if (change.kind === 'deleted') this.#clear(change.path, false)
    }
    for (const { path } of changes.filter(({ kind }) => kind !== 'deleted')) {
      const source = join(from.root, path)
      const stats = lstatSync(source)
      if (stats.isSymbolicLink()) symlinkSync(readlinkSync(source), this.#clear(path, true))
      else this.write(path, stats.isFile() ? readFileSync(source) : '', { executable: (stats.mode & 0o100) !== 0 })
    }
  }

  /** How the files differ from the template's, whatever was committed, staged or git-ignored. */
  changes(): Change[] {
    return compareTrees(this.#original, this.#scan(), (path, entry) => isUntouched(this.#asCopied.get(path), entry))
  }

  /** Call it before `restore` or `write` alter the files that `changes` names. */
  diff(changes: readonly Change[] = this.changes(), limits?: DiffLimits): string {
    return changes.length === 0 ? '' : renderDiff(this.#original, this.#scan(), changes, limits)
  }

  /** Makes these files what they are in the template; one that it lacks is removed. */
  restore(paths: Iterable<string>): void {
    for (const path of paths) {
      const entry = this.#original.tree.get(path)
      const place = this.#clear(path, entry !== undefined)
      if (entry) copyEntry(join(this.#original.root, path), place, entry)
    }
  }

  /** Puts a file at exactly this path, in place of whatever is there or in the way. No link is followed. */
  write(path: string, content: string | Uint8Array, { executable = false } = {}): void {
    writeFileSync(this.#clear(path, true), content, { flag: 'wx', mode: executable ? 0o755 : 0o644 })
  }

  /** Writes a folder's files into the copy, as `write` does. With the `ending` `.txt`, `a.js.txt` becomes `a.js`. */
  overlay(folder: string, ending = ''): void {
    for (const [path, entry] of scanTree(folder)) {
      const name = join(dirname(path), parse(path).ext === ending ? parse(path).name : basename(path))
      if (entry.kind !== 'folder') copyEntry(join(folder, path), this.#clear(name, true), entry)
    }
  }

  /** Undoes what change sets cannot see: removes ignored files and folders, and restores `.git`, the dependencies and the caches. */
  async resetIgnored(): Promise<void> {
    this.#detachDependencies()
    const ignored: string[] = []
    this.#scan((path) => ignored.push(path))
    for (const path of ignored) this.#clear(path, false)
    this.#resetHistory()
    for (const { path } of this.#original.dependencies) this.#clear(path, true)
    await this.#attachDependencies()
  }

  dispose(): void {
    this.#detachDependencies()
    // What cannot be removed now goes with the thread's whole scratch folder.
    attempt(() => removeTree(this.#scratch))
  }

  async #fill(): Promise<void> {
    const { root, tree, history, python } = this.#original
    const temp = join(this.#scratch, 'tmp')
    // `cp` also keeps times and folders' modes, which an image may have set on purpose.
    const withCp = tree.size > MOST_ENTRIES_IN_PROCESS || this.image !== undefined
    if (withCp) await copyFolder(root, this.root)
    else for (const entries of [tree, history]) copyEntries(root, this.root, entries)
    const copied = withCp ? this.#scan().tree : []
    mkdirSync(temp)
    if (python) writePythonHook(this.#hook, this.image?.workdir ?? this.root, python)
    await this.resetImage()
    const now = statSync(temp).ctimeMs
    this.#asCopied = new Map([...copied].filter(([, { changedAt }]) => changedAt < now))
    await this.#attachDependencies()
  }

  #resetHistory(): void {
    const { root, history } = this.#original
    const tree = scanTree(this.root, (path) => path !== '.git' && !path.startsWith('.git/'))
    const intact =
      tree.size === history.size &&
      compareTrees({ root, tree: history }, { root: this.root, tree }, () => false).length === 0
    if (intact) return
    this.#clear('.git', false)
    copyEntries(root, this.root, history)
  }

  async #attachDependencies(): Promise<void> {
    for (const folder of this.#original.dependencies)
      this.#attached.push(await folder.attachTo(this.root, this.sandbox.capabilities))
    if (this.image) return
    const caches = await this.#original.cachesIn(this.sandbox)
    this.#caches = await attachCaches(caches, this.root, join(this.#scratch, 'caches'))
  }

  #detachDependencies(): void {
    for (const { detach } of this.#attached.splice(0)) attempt(detach)
  }

  #scan(onIgnored?: (path: string) => void): ScannedFolder {
    const { tree, isIgnored, dependencies } = this.#original
    ensureFolder(this.root)
    const skip = (path: string, isFolder: boolean): boolean => {
      if (tree.has(path)) return false
      const ignored = isIgnored(path, isFolder) || dependencies.some((folder) => folder.path === path)
      if (ignored) onIgnored?.(path)
      return ignored || path === '.git'
    }
    return { root: this.root, tree: scanTree(this.root, skip) }
  }

  /** Removes what is at `path`, and returns its absolute path. With `makeParents`, its parents become real folders. */
  #clear(path: string, makeParents: boolean): string {
    const place = resolve(this.root, path)
    if (place === this.root || !isInside(this.root, place))
      throw new PathEscape(`${JSON.stringify(path)} is not inside the copy.`)
    const parents: string[] = []
    for (let parent = dirname(place); isInside(this.root, parent); parent = dirname(parent)) parents.unshift(parent)
    for (const parent of parents) {
      if (!makeParents && !attempt(() => lstatSync(parent))?.isDirectory()) return place
      ensureFolder(parent)
    }
    removeTree(place)
    return place
  }

  #accessFor({ allowHosts = [], hidden, readOnly = [], writable = [], temporary = [], ...rest }: Access): Access {
    const dependencies = this.#attached.map(({ access }) => access())
    return {
      ...rest,
      allowHosts: [...(this.#standing.allowHosts ?? []), ...allowHosts],
      hidden: [...this.#original.hidden, ...(hidden ?? [])],
      writable: [this.root, ...writable, ...(this.#caches.writable ?? [])],
      readOnly: [
        this.#hook,
        ...(this.#caches.readOnly ?? []),
        ...dependencies.flatMap((access) => access.readOnly ?? []),
        ...(this.#standing.readOnly ?? []),
        ...readOnly,
      ],
      temporary: [...dependencies.flatMap((access) => access.temporary ?? []), ...temporary],
    }
  }
}

/** A trial may have locked a folder, removed it, or put a file or a link in its place. */
function ensureFolder(path: string): void {
  const stats = attempt(() => lstatSync(path))
  if (!stats?.isDirectory()) {
    removeTree(path)
    mkdirSync(path, { recursive: true })
  } else if ((stats.mode & 0o700) !== 0o700) {
    chmodSync(path, stats.mode | 0o700)
  }
}
