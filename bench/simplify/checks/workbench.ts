import { lstatSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { Fault } from '../../input/errors.js'
import { MEBIBYTE } from '../../input/text.js'
import { secretRedactor } from '../../text/secrets.js'
import {
  describeEnd,
  makeScratch,
  pickEnvironment,
  prepareTemplate,
  removeTree,
  type Copy,
  type Template,
} from '../../workspace/index.js'
import type { Frozen } from '../plan/freeze.js'
import type { Check } from '../profile.js'
import { writeFiles, type Side, type SourceFile } from '../source/snapshot.js'
import type { Store } from '../store/store.js'
import { readEvidence } from './evidence.js'
import { findInstalled, lendInstalled, type Installed } from './installed.js'
import type { Execution } from './outcome.js'
import { fillCheck } from './placeholders.js'
import { PYTHON_HOOK_FOLDER, pythonEnvironment } from './python-path.js'

const LARGEST_KEPT_REPORT = 64 * MEBIBYTE

/** A tree that checks run on. */
export interface Subject {
  side: Side
  /** Its folder among the artifacts. */
  name: string
  files: readonly SourceFile[]
}

/** Runs checks, each in a fresh copy with fresh resources, and keeps their raw output. */
export class Workbench {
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
    const installed = (this.#installed ??= await findInstalled(this.#frozen.plan))
    const template = this.#templates.get(subject) ?? (await templateOf(subject, installed))
    this.#templates.set(subject, template)
    const copy = await template.copy({ sandbox: this.#frozen.plan.profile.sandbox })
    const scratch = makeScratch('check')
    try {
      lendInstalled(installed, copy.root)
      return await this.#execute(check, subject, { copy, scratch, timeoutMs })
    } catch (error) {
      if (!(error instanceof Fault)) throw error
      const ended = `could not start (${error.message.replaceAll(copy.root, '.')})`
      const evidence = { state: 'unusable', problem: 'wrote no report' } as const
      return { exitCode: null, ended, durationMs: 0, log: '', logTruncated: false, evidence }
    } finally {
      copy.dispose()
      removeTree(scratch)
    }
  }

  dispose(): void {
    for (const template of this.#templates.values()) template.dispose()
  }

  async #execute(
    check: Check,
    subject: Subject,
    { copy, scratch, timeoutMs }: { copy: Copy; scratch: string; timeoutMs: number },
  ): Promise<Execution> {
    const { plan } = this.#frozen
    const cwd = join(copy.root, plan.within, check.cwd)
    const reportName = check.result_format === 'junit' ? 'junit.xml' : 'evidence.json'
    const report = check.report === undefined ? join(scratch, reportName) : join(cwd, check.report)
    // A report that came with the tree proves nothing.
    removeTree(report)
    const identity = { source_hash: plan[subject.side].source_hash, plan_hash: plan.plan_hash }
    const places = { copy: copy.root, originals: [plan.baseline.source.root, plan.candidate.source.root] }
    const named = Object.entries({ junit: report, report, workspace: copy.root, ...identity })
    const { command, env } = fillCheck(check, {
      ...places,
      values: new Map([...named, ...this.#layResources(scratch)]),
    })
    const inherited = pickEnvironment(check.inherit_environment)
    const given = { ...inherited, ...env }
    const result = await copy.run(command, {
      cwd,
      env: {
        ...given,
        ...pythonEnvironment(subject.files, places, given['PYTHONPATH']),
        INTENTBENCH_SOURCE_HASH: identity.source_hash,
        INTENTBENCH_PLAN_HASH: identity.plan_hash,
      },
      timeoutMs,
      maxOutputBytes: check.log_budget_bytes,
      signal: this.#signal,
      writable: [scratch],
      readOnly: [PYTHON_HOOK_FOLDER, ...Object.keys(plan.resources)],
    })
    const redact = secretRedactor()
    const log = redact(result.output).replaceAll(copy.root, '.')
    const { exitCode, durationMs, truncated: logTruncated, isolation } = result
    const ended = describeEnd(result)
    const folder = `${subject.name}/checks/${check.id}`
    this.#store.write(`${folder}/output.log`, log)
    const audit = {
      command,
      cwd,
      environment: Object.keys(given),
      ...identity,
      ended,
      duration_ms: durationMs,
      isolation,
    }
    this.#store.write(`${folder}/execution.json`, redact(JSON.stringify({ schema_version: 1, ...audit }, null, 2)))
    const stats = lstatSync(report, { throwIfNoEntry: false })
    if (stats?.isFile() && stats.size <= LARGEST_KEPT_REPORT) {
      this.#store.write(`${folder}/${reportName}`, Buffer.from(redact(readFileSync(report, 'latin1')), 'latin1'))
    }
    return {
      exitCode,
      ended,
      durationMs,
      log,
      logTruncated,
      evidence: readEvidence(report, check, copy.root, identity),
    }
  }

  #layResources(scratch: string): [placeholder: string, path: string][] {
    const { resources, plan } = this.#frozen
    const folder = join(scratch, 'resources')
    const declared = resources.filter(({ path }) => plan.profile.evaluator_resources.includes(path))
    for (const { snapshot } of declared) writeFiles(folder, snapshot.files)
    return declared.map(({ path, name }) => [`resource:${basename(path)}`, join(folder, name)])
  }
}

async function templateOf({ files }: Subject, installed: Installed): Promise<Template> {
  const folder = makeScratch('tree')
  try {
    writeFiles(folder, files)
    return await prepareTemplate({ source: { folder }, ignored: [], history: false, dependenciesFrom: installed.root })
  } finally {
    removeTree(folder)
  }
}
