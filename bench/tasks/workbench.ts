import { appendFileSync, lstatSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import {
  ALL_HOSTS,
  isInside,
  pickEnvironment,
  repositoryOf,
  Traffic,
  type Command,
  type Copy,
  type ProcessResult,
  type RunOptions,
  type Template,
  type TemplateOptions,
} from '../workspace/index.js'
import { attempt, decodeText } from '../files/index.js'
import { workbenchOptionsSchema, type WorkbenchFlags, type WorkbenchOptions } from './options.js'
import { outsideScripts } from './outside-scripts.js'
import { acquireFixture, type Fixture, type FixtureSettings } from './format/fixture.js'
import type { IntentTask } from './format/format.js'
import { imageOf } from './format/image.js'
import { TaskServices } from './task-services.js'
import { helpersOf, leftoversIn, privatePathsOf, solutionsOf } from './format/private-paths.js'

export type WorkbenchSettings = FixtureSettings &
  Pick<WorkbenchFlags, 'sandbox' | 'agentEnv' | 'agentMount' | 'allowHost'>

interface ArmFile {
  bytes: Buffer
  executable?: boolean
}

type VisiblePaths = Pick<RunOptions, 'readOnly' | 'hidden'>

/** No shell has expanded a `~` that comes from a config file. */
export function mountPath(given: string): string {
  return resolve(given.replace(/^~(?=\/|$)/, () => homedir()))
}

/** The folder and its clone's `.git`, which holds later commits and may lie above the folder. */
function repositoryPaths({ origin }: IntentTask): string[] {
  return 'repo' in origin ? [origin.repo, join(repositoryOf(origin.repo) ?? origin.repo, '.git')] : []
}

/** The folders that lines which name {BENCH} get to see. */
function helperFolders({ bench, origin }: IntentTask, lines: readonly string[]): string[] {
  return lines.some((line) => line.includes('{BENCH}')) ? [bench, ...('folder' in origin ? [origin.folder] : [])] : []
}

/** `install` and `setup` see the task's helpers and the scripts that they name. */
function preparationSandbox(task: IntentTask, settings: WorkbenchSettings): TemplateOptions['sandbox'] {
  const { install, oracle, bench } = task
  const lines = [...(install === undefined ? [] : [install]), ...oracle.setup.map(({ run }) => run)]
  if (lines.length === 0) return undefined
  const hidden = [join(bench, '.env'), resolve('.env')]
  const helpers = helperFolders(task, lines)
  const scripts = lines.flatMap((line) => outsideScripts(line, hidden))
  return { mode: settings.sandbox, readOnly: [...settings.agentMount.map(mountPath), ...helpers, ...scripts], hidden }
}

/** One fresh copy of a task's fixture, and what the agent and the checks may each see from it. */
export class Workbench {
  readonly task: IntentTask
  readonly copy: Copy
  /** Where the agent's commands tried to go. */
  readonly traffic: Traffic = new Traffic()
  readonly services: TaskServices
  readonly #fixture: Fixture
  readonly #settings: WorkbenchSettings
  readonly #mounts: string[]
  readonly #armFiles = new Map<string, Buffer | null>()

  private constructor(task: IntentTask, fixture: Fixture, copy: Copy, settings: WorkbenchSettings) {
    this.task = task
    this.copy = copy
    this.services = new TaskServices(this, () => fixture.template.copy(settings))
    this.#fixture = fixture
    this.#settings = settings
    this.#mounts = settings.agentMount.map(mountPath)
  }

  static async open(task: IntentTask, settings: WorkbenchSettings, signal?: AbortSignal): Promise<Workbench> {
    const preparation = { sandbox: preparationSandbox(task, settings), image: await imageOf(task, settings, signal) }
    const fixture = await acquireFixture(task, { ...settings, ...preparation }, signal)
    return new Workbench(task, fixture, await fixture.template.copy(settings), settings)
  }

  /** Opens one, passes it to `use`, and closes it. */
  static async with<Result>(
    task: IntentTask,
    options: WorkbenchOptions & { signal?: AbortSignal | undefined },
    use: (workbench: Workbench) => Promise<Result>,
  ): Promise<Result> {
    return (await Workbench.open(task, workbenchOptionsSchema.parse(options), options.signal)).#closeAfter(use)
  }

  /** As `with`, for the same task or a variant of it. This one's services stop, since that one's may need their ports. */
  async withAnother<Result>(
    { task = this.task, signal }: { task?: IntentTask | undefined; signal: AbortSignal | undefined },
    use: (workbench: Workbench) => Promise<Result>,
  ): Promise<Result> {
    await this.services.stop()
    return (await Workbench.open(task, this.#settings, signal)).#closeAfter(use)
  }

  async #closeAfter<Result>(use: (workbench: Workbench) => Promise<Result>): Promise<Result> {
    try {
      return await use(this)
    } finally {
      await this.services.stop()
      this.close()
    }
  }

  /** The tree as it was before the agent. */
  get template(): Template {
    return this.#fixture.template
  }

  /** Whether the agent may reach any host, and so use its provider's web tools. */
  get allOpen(): boolean {
    return this.#allowedHosts.includes(ALL_HOSTS)
  }

  get #allowedHosts(): string[] {
    return [...this.#settings.allowHost, ...(this.task.oracle.allow_hosts ?? [])]
  }

  /** What an agent's processes get: the named variables and mounts, and nothing that reveals the answer. */
  agentAccess(): VisiblePaths & { env: Record<string, string> } {
    const secrets = [...privatePathsOf(this.task), ...repositoryPaths(this.task), ...this.#projectSecrets(this.#mounts)]
    return {
      env: pickEnvironment(this.#settings.agentEnv),
      readOnly: this.#mounts,
      hidden: secrets.filter((path) => !this.#mounts.includes(path)),
    }
  }

  /** The scripts outside the copy that an agent's shell line needs. The task's own helpers are never among them. */
  scriptsFor(line: string): string[] {
    const helpers = helpersOf(this.task)
    return outsideScripts(line, this.agentAccess().hidden ?? []).filter((path) => !helpers.includes(path))
  }

  async runAsAgent(command: Command, options: RunOptions): Promise<ProcessResult> {
    const { env, readOnly = [], hidden } = this.agentAccess()
    const allowHosts = [...this.#allowedHosts, ...(options.allowHosts ?? [])]
    const { onRefused, onReached } = this.traffic
    await this.services.start('agent', options.signal)
    const result = await this.copy.run(command, {
      ...options,
      ...this.services.access,
      allowHosts,
      onRefused,
      onReached,
      env: { ...env, ...options.env },
      readOnly: [...readOnly, ...(options.readOnly ?? [])],
      hidden,
    })
    if (result.capabilities.blocksNetwork && !this.allOpen) this.traffic.noteRefusedPorts(result.output, allowHosts)
    return result
  }

  /** A check sees the task's helpers. It also runs the agent's code, so the answers stay hidden. */
  checkAccess(line: string): VisiblePaths & Pick<RunOptions, 'allowHosts' | 'env' | 'sharedNetwork'> {
    const { bench, file } = this.task
    const helpers = helperFolders(this.task, [line])
    const history = [join(bench, '.git'), ...repositoryPaths(this.task)]
    const secrets = [
      file,
      ...solutionsOf(this.task),
      ...history,
      ...this.#projectSecrets([...this.#mounts, ...helpers]),
    ]
    return {
      env: pickEnvironment(this.#settings.agentEnv.filter((name) => this.task.oracle.env?.includes(name))),
      readOnly: [...this.#mounts, ...helpers, ...outsideScripts(line, secrets)],
      hidden: secrets.filter((path) => path !== bench),
      allowHosts: this.#allowedHosts,
      ...this.services.access,
    }
  }

  /** Writes a file that belongs to the arm, such as AGENTS.md. It does not count as the agent's change. */
  addArmFile(path: string, content: string): Promise<void> {
    return this.addArmFiles(new Map([[path, { bytes: Buffer.from(content) }]]))
  }

  /** As `addArmFile`. Null takes a file of the fixture away. */
  async addArmFiles(files: ReadonlyMap<string, ArmFile | null>): Promise<void> {
    const exclude = join(this.copy.root, '.git/info/exclude')
    // An image's tree may have no history, or a link in its place.
    const canExclude = attempt(() => realpathSync(exclude)) === exclude
    for (const [path, file] of files) {
      this.copy.write(path, file?.bytes ?? '', file ?? {})
      if (!file) rmSync(join(this.copy.root, path))
      if (canExclude) appendFileSync(exclude, `/${path.replaceAll(/[\\*?[ ]/g, '\\$&')}\n`)
      this.#armFiles.set(path, file?.bytes ?? null)
    }
    // Otherwise `git diff` would show the fixture's own version, and `git stash` would bring it back.
    const tracked = this.template.files.filter((path) => files.has(path))
    const known = 'git --literal-pathspecs ls-files -z -- "$@" | git update-index --skip-worktree -z --stdin'
    if (tracked.length > 0)
      await this.copy.run(['sh', '-c', known, 'sh', ...tracked], { timeoutMs: 120_000, outsideImage: true })
  }

  /** Undoes `addArmFiles`, except for files that the agent edited. */
  removeArmFiles(): void {
    const isUntouched = (path: string, bytes: Buffer | null): boolean | undefined =>
      bytes ? this.#bytesOf(path)?.equals(bytes) : !attempt(() => lstatSync(join(this.copy.root, path)))
    this.copy.restore([...this.#armFiles].filter(([path, bytes]) => isUntouched(path, bytes)).map(([path]) => path))
    this.#armFiles.clear()
  }

  /** The text of a plain file of the copy; undefined for anything else, or a huge one. */
  readFile(path: string): string | undefined {
    const bytes = this.#bytesOf(path)
    return bytes && decodeText(bytes)
  }

  #bytesOf(path: string): Buffer | undefined {
    const place = join(this.copy.root, path)
    try {
      const stats = lstatSync(place)
      return stats.isFile() && stats.size <= 2 ** 24 ? readFileSync(place) : undefined
    } catch {
      return undefined
    }
  }

  close(): void {
    void this.services.stop()
    this.copy.dispose()
    this.#fixture.release()
  }

  /** Only the project's folders that overlap what is `shown` are searched, since a mount can be huge. */
  #projectSecrets(shown: readonly string[]): string[] {
    const { bench, origin } = this.task
    const folders = [bench, resolve('.'), ...('folder' in origin ? [origin.folder] : [])]
    const searched = folders.flatMap((folder) =>
      shown.flatMap((path) => (isInside(path, folder) ? [folder] : isInside(folder, path) ? [path] : [])),
    )
    const leftovers = [...new Set(searched)].flatMap(leftoversIn).filter((path) => !this.#mounts.includes(path))
    return [join(bench, '.env'), resolve('.env'), resolve(this.#settings.out ?? 'results'), ...leftovers]
  }
}
