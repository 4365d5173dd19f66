import { relative } from 'node:path'
import { Fault } from '../../files/index.js'
import { addProbes, pastFailedSteps, type ProbeRequest, type Probes, type Solution } from '../../project/index.js'
import {
  makeScratch,
  prepareTemplate,
  removeTree,
  withScratch,
  type Copy,
  type Template,
} from '../../workspace/index.js'
import type { Version } from '../comparison/caller.js'
import type { Frozen } from '../plan/freeze.js'
import type { Check } from '../profile.js'
import { digestsOf, writeFiles } from '../source/snapshot.js'
import type { Store } from '../store/store.js'
import { execute, type Subject } from './execute.js'
import { findInstalled, addInstalled, type Installed } from './installed.js'
import type { Execution } from './outcome.js'

export interface ProbedCopy {
  probes: Probes
  run: (check: Check, timeoutMs: number) => Promise<Execution>
  /** For calling its functions, once the checks have run. */
  version: () => Version
  dispose: () => void
}

/** Runs checks, each in a fresh copy with fresh resources, and keeps their raw output. */
export class CheckRunner {
  readonly #frozen: Frozen
  readonly #store: Store
  readonly #signal: AbortSignal | undefined
  readonly #templates = new Map<Subject, Template>()
  #installed: Installed | undefined

  constructor(frozen: Frozen, store: Store, signal?: AbortSignal) {
    this.#frozen = frozen
    this.#store = store
    this.#signal = signal
  }

  async run(check: Check, subject: Subject, timeoutMs: number): Promise<Execution> {
    const { files } = this.#frozen.trees.baseline
    const digests = digestsOf(files)
    const changed = subject.files
      .filter((file) => file.class !== 'tests' && file.sha256 !== digests[file.path])
      .map(({ path }) => path)
    const runOn = async (tree: Subject, usual?: string): Promise<Execution> => {
      const copy = await this.#copyOf(tree)
      const solution = { changed, original: Object.keys(digests), readyAt: Date.now() + 1, usual }
      return this.#runIn(copy, check, tree, timeoutMs, solution).finally(() => copy.dispose())
    }
    const execution = await runOn(subject)
    if (execution.tampering === undefined) return execution
    // What the baseline does too is no tampering.
    const { tampering } = await runOn({ side: 'baseline', name: 'baseline-watched', files })
    return tampering === execution.tampering ? runOn(subject, tampering) : execution
  }

  /** A copy with probes in it. What its checks report is no evidence, since it is not the tree that was planned. */
  async probed(subject: Subject, request: ProbeRequest): Promise<ProbedCopy> {
    const copy = await this.#copyOf(subject)
    const probes = await addProbes(copy, request)
    const { root } = copy
    const run: Copy['run'] = (command, options) =>
      copy.run(pastFailedSteps(copy, command, relative(root, options.cwd ?? root)), {
        ...options,
        writable: [...(options.writable ?? []), probes.folder],
      })
    const spawn: Version['spawn'] = (command, options) =>
      copy.run(command, { ...options, cwd: this.#frozen.plan.within, signal: this.#signal })
    return {
      probes,
      run: (check, timeoutMs) =>
        this.#runIn({ root, run }, check, { ...subject, name: `${subject.name}-coverage` }, timeoutMs),
      version: () => ({ root, spawn, interpreter: probes.python() }),
      dispose: () => [probes, copy].forEach((made) => made.dispose()),
    }
  }

  async #copyOf(subject: Subject): Promise<Copy> {
    const installed = (this.#installed ??= await findInstalled(this.#frozen.plan))
    const template = this.#templates.get(subject) ?? (await templateOf(subject, installed, this.#frozen))
    this.#templates.set(subject, template)
    const copy = await template.copy({ sandbox: this.#frozen.plan.profile.sandbox })
    copy.alwaysAllow({
      readOnly: addInstalled(installed, copy.root),
      allowHosts: this.#frozen.plan.profile.allow_hosts,
    })
    return copy
  }

  async #runIn(
    copy: Pick<Copy, 'root' | 'run'>,
    check: Check,
    subject: Subject,
    timeoutMs: number,
    solution?: Solution,
  ): Promise<Execution> {
    const scratch = makeScratch('check')
    try {
      return await execute(
        { frozen: this.#frozen, check, subject, copy, scratch, timeoutMs, solution, signal: this.#signal },
        this.#store,
      )
    } catch (error) {
      if (!(error instanceof Fault)) throw error
      const ended = `could not start (${error.message.replaceAll(copy.root, '.')})`
      const evidence = { state: 'unusable', problem: 'wrote no report' } as const
      return { exitCode: null, ended, durationMs: 0, log: '', logTruncated: false, evidence }
    } finally {
      removeTree(scratch)
    }
  }

  dispose(): void {
    for (const template of this.#templates.values()) template.dispose()
  }
}

async function templateOf({ files }: Subject, installed: Installed, { plan }: Frozen): Promise<Template> {
  const originals = [plan.baseline.source.root, plan.candidate.source.root]
  return withScratch('tree', async (folder) => {
    writeFiles(folder, files)
    return await prepareTemplate({
      source: { folder },
      ignored: [],
      history: false,
      dependenciesFrom: installed.root,
      usersDownloads: true,
      originals,
    })
  })
}
