import { chmodSync, lstatSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, parse, resolve } from 'node:path'
import { attempt } from '../attempt.js'
import { compareTrees, type Change, type Side } from './changes.js'
import { copyEntries, copyEntry, copyFolder } from './clone.js'
import type { DependencyFolder, Loan } from '../dependencies/dependencies.js'
import { renderDiff, type DiffLimits } from './diff.js'
import type { IsIgnored } from '../ignored.js'
import { isInside, PathEscape } from '../paths.js'
import { runProcess, type Command, type ProcessOptions, type ProcessResult } from '../process/process.js'
import { projectEnvironment } from './project-environment.js'
import { isolationFor, type Isolation, type Sandbox, type SandboxMode } from '../sandbox/sandbox.js'
import { makeScratch, removeTree } from '../scratch.js'
import { isUntouched, scanTree, type Tree } from './tree.js'

/** What a copy is made from, and compared with. */
export interface Original extends Side {
  /** The entries of `.git`, which `tree` leaves out. */
  history: Tree
  dependencies: readonly DependencyFolder[]
  isIgnored: IsIgnored
}

/** `cwd` is a folder within the copy; by default, its root. */
export type RunOptions = Omit<ProcessOptions, 'cwd' | 'sandbox'> & Omit<Sandbox, 'mode'> & { cwd?: string | undefined }

// Up to here, starting `cp` costs more than it saves.
const MOST_ENTRIES_IN_PROCESS = 300

/** A throwaway copy of a template. Its `.git` belongs to the trial: the harness neither reads it nor runs git there. */
export class Copy {
  readonly root: string
  readonly isolation: Isolation
  readonly #original: Original
  readonly #scratch = makeScratch('copy')
  /** Files as they were just after copying, where any later write is sure to show in the change time. */
  #settled: Tree = new Map()
  #loans: Loan[] = []

  private constructor(original: Original, isolation: Isolation) {
    this.#original = original
    this.isolation = isolation
    this.root = join(this.#scratch, 'repo')
  }

  static async of(original: Original, mode: SandboxMode): Promise<Copy> {
    const copy = new Copy(original, await isolationFor(mode))
    try {
      await copy.#fill()
      return copy
    } catch (error) {
      copy.dispose()
      throw error
    }
  }

  /** Runs a command here, in the sandbox if this copy has one, with the project's own programs first on PATH. */
  run(command: Command, options: RunOptions): Promise<ProcessResult> {
    return runProcess(command, this.#processOptions(options))
  }

  /** How the files differ from the template's, whatever was committed, staged or git-ignored. */
  changes(): Change[] {
    return compareTrees(this.#original, this.#scan(), (path, entry) => isUntouched(this.#settled.get(path), entry))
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

  /** Lays a folder's files over the copy, as `write` does. A name that has `ending` loses it. */
  overlay(folder: string, ending = ''): void {
    for (const [path, entry] of scanTree(folder)) {
      const name = join(dirname(path), parse(path).ext === ending ? parse(path).name : basename(path))
      if (entry.kind !== 'folder') copyEntry(join(folder, path), this.#clear(name, true), entry)
    }
  }

  /** Undoes what change sets cannot see: ignored files and folders go, and `.git` and the dependencies come afresh. */
  async resetIgnored(): Promise<void> {
    this.#giveBackDependencies()
    const ignored: string[] = []
    this.#scan((path) => ignored.push(path))
    for (const path of ignored) this.#clear(path, false)
    this.#resetHistory()
    for (const { path } of this.#original.dependencies) this.#clear(path, true)
    await this.#borrowDependencies()
  }

  dispose(): void {
    this.#giveBackDependencies()
    // What cannot be removed now goes with the thread's whole scratch folder.
    attempt(() => removeTree(this.#scratch))
  }

  async #fill(): Promise<void> {
    const { root, tree, history } = this.#original
    const temp = join(this.#scratch, 'tmp')
    const large = tree.size > MOST_ENTRIES_IN_PROCESS
    if (large) await copyFolder(root, this.root)
    else for (const entries of [tree, history]) copyEntries(root, this.root, entries)
    const copied = large ? this.#scan().tree : []
    mkdirSync(temp)
    const now = statSync(temp).ctimeMs
    this.#settled = new Map([...copied].filter(([, { changedAt }]) => changedAt < now))
    await this.#borrowDependencies()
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

  async #borrowDependencies(): Promise<void> {
    for (const folder of this.#original.dependencies) this.#loans.push(await folder.lend(this.root, this.isolation))
  }

  #giveBackDependencies(): void {
    for (const loan of this.#loans.splice(0)) attempt(loan.giveBack)
  }

  #scan(onIgnored?: (path: string) => void): Side {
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

  /** Empties the place of `path`, and with `makeWay` makes real folders of all that leads to it. */
  #clear(path: string, makeWay: boolean): string {
    const place = resolve(this.root, path)
    if (place === this.root || !isInside(this.root, place))
      throw new PathEscape(`${JSON.stringify(path)} is not inside the copy.`)
    const parents: string[] = []
    for (let parent = dirname(place); isInside(this.root, parent); parent = dirname(parent)) parents.unshift(parent)
    for (const parent of parents) {
      if (!makeWay && !attempt(() => lstatSync(parent))?.isDirectory()) return place
      ensureFolder(parent)
    }
    removeTree(place)
    return place
  }

  #processOptions({
    network,
    readOnly = [],
    writable = [],
    hidden,
    temporary = [],
    ...options
  }: RunOptions): ProcessOptions {
    ensureFolder(this.root)
    const mounts = this.#loans.map((loan) => loan.mounts())
    return {
      ...options,
      cwd: resolve(this.root, options.cwd ?? ''),
      env: { ...projectEnvironment(this.root, this.#original), TMPDIR: join(this.#scratch, 'tmp'), ...options.env },
      sandbox: {
        mode: this.isolation === 'bubblewrap' ? 'require' : 'off',
        network,
        hidden,
        writable: [this.root, ...writable],
        readOnly: [...mounts.flatMap((mount) => mount.readOnly ?? []), ...readOnly],
        temporary: [...mounts.flatMap((mount) => mount.temporary ?? []), ...temporary],
      },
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
