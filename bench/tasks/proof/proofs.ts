import { rmSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import pLimit from 'p-limit'
import { z } from 'zod'
import { attempt, Fault, InputError, jsonText, readJson, StorageError, writeWhole } from '../../files/index.js'
import { tell } from '../../terminal/index.js'
import { count, fingerprint, groupBy, oneLine, secretRedactor } from '../../text/index.js'
import { contentReader } from '../format/content.js'
import type { IntentTask } from '../format/format.js'
import { whySkipped } from '../format/select.js'
import { applySolution } from '../solution.js'
import { Workbench, type WorkbenchSettings } from '../workbench.js'
import { bundledBaseline } from './bundled.js'
import { environmentOf } from './environment.js'
import { examineSolution, examineUntouched } from './examine.js'
import { runExtraChecks, type ExtraChecks } from './extra-checks.js'
import { baselineSchema, missingTests, withBlocked, withoutRetired, type Baseline } from './targets.js'

const proofSchema = z.object({
  baseline: baselineSchema,
  /** The names of the extra checks that the untouched tree or the reference passes. */
  counted: z.array(z.string()),
})

/** What was learnt on the way to showing that a task holds. */
type Proof = z.infer<typeof proofSchema>

export interface ProofSettings extends WorkbenchSettings {
  check?: ExtraChecks | undefined
  mock: boolean
  concurrency: number
}

interface Claim {
  task: IntentTask
  /** Where its proof is stored. */
  file: string
}

const QUIET_MS = 15_000

/**
 * Proves a run's tasks: doing nothing fails, the checks can run, and the reference passes. A proof is stored by the
 * task's content and environment. A failure is not, since its cure may be one that we cannot see.
 */
export class Proofs {
  readonly #settings: ProofSettings
  readonly #proofs = new Map<string, Proof>()
  readonly #problems = new Map<string, string>()

  constructor(settings: ProofSettings) {
    this.#settings = settings
  }

  /** What a trial of a proved task is measured against. */
  of({ id }: IntentTask): { baseline: Baseline; extraChecks: ExtraChecks } | undefined {
    const proof = this.#proofs.get(id)
    const counted = Object.entries(this.#settings.check ?? {}).filter(([name]) => proof?.counted.includes(name))
    return proof && { baseline: proof.baseline, extraChecks: Object.fromEntries(counted) }
  }

  /** Why the task is left out, if it is. */
  problemOf({ id }: IntentTask): string | undefined {
    return this.#problems.get(id)
  }

  async prove(given: readonly IntentTask[], signal?: AbortSignal): Promise<void> {
    const tasks = given.filter((task) => whySkipped(task) === undefined)
    const claims = await this.#recall(tasks, signal)
    const isKnown = ({ task }: Claim): boolean => this.#proofs.has(task.id)
    const unknown = claims.filter((claim) => !isKnown(claim))
    const outcomeOf = ({ task }: Claim): string | undefined => this.#proofs.get(task.id)?.counted.join()
    // An environment can break unseen, as when a server is gone. So one task of each is proved again, and speaks for the rest.
    const samples = [...groupBy(claims.filter(isKnown), ({ task }) => projectKeyOf(task)).values()].flatMap((group) => {
      const sample = group.find(({ task }) => task.oracle.reference !== undefined) ?? group[0]
      return sample ? { sample, before: outcomeOf(sample), rest: group.filter((claim) => claim !== sample) } : []
    })
    if (samples.length > 0) tell('Checking that the stored proofs still hold…')
    await this.#proveAll(
      samples.map(({ sample }) => sample),
      signal,
    )
    const doubted = samples.flatMap(({ sample, before, rest }) => (outcomeOf(sample) === before ? [] : rest))
    const open = [...unknown, ...doubted]
    if (open.length > 0) tell(`Proving ${count(open.length, 'task')}: doing nothing must fail, and the reference pass…`)
    await this.#proveAll(open, signal)
    this.#warnOfIdleChecks()
  }

  async #proveAll(open: readonly Claim[], signal?: AbortSignal): Promise<void> {
    let [done, spokeAt] = [0, Date.now()]
    const limit = pLimit(this.#settings.concurrency)
    const proveOne = async ({ task, file }: Claim): Promise<void> => {
      signal?.throwIfAborted()
      const found = await proofOf(task, this.#settings, signal)
      signal?.throwIfAborted()
      if (typeof found === 'string') this.#leaveOut({ task, file }, found)
      else if (found) this.#proofs.set(task.id, store(file, found))
      if (++done === open.length || Date.now() - spokeAt < QUIET_MS) return
      tell(`Proving: ${done} of ${open.length} done…`)
      spokeAt = Date.now()
    }
    await Promise.all(open.map((each) => limit(proveOne, each))).finally(limit.clearQueue)
  }

  /** Takes up the proofs that are known, and gives the tasks that are not bundled with theirs. */
  async #recall(tasks: readonly IntentTask[], signal?: AbortSignal): Promise<Claim[]> {
    const { mock, check = {} } = this.#settings
    const contentOf = contentReader(this.#settings)
    const claims = []
    for (const task of tasks) {
      const baseline = mock && Object.keys(check).length === 0 ? bundledBaseline(task) : undefined
      if (baseline) {
        this.#proofs.set(task.id, { baseline, counted: [] })
        continue
      }
      const key = fingerprint([contentOf(task), await environmentOf(task, this.#settings, signal), check])
      const file = resolve('.intentbench', 'proofs', `${key}.json`)
      const proof = stored(file)
      if (proof) this.#proofs.set(task.id, proof)
      claims.push({ task, file })
    }
    return claims
  }

  #leaveOut({ task: { id }, file }: Claim, problem: string): void {
    this.#proofs.delete(id)
    attempt(() => rmSync(file))
    this.#problems.set(id, `The task is not valid. ${problem}`)
    tell(secretRedactor()(`warning: task ${oneLine(id)} is left out. ${oneLine(problem, 600)}`))
  }

  #warnOfIdleChecks(): void {
    const proofs = [...this.#proofs.values()]
    for (const name of Object.keys(this.#settings.check ?? {})) {
      const idle = proofs.filter(({ counted }) => !counted.includes(name)).length
      if (idle > 0)
        tell(
          `warning: --check ${name} is not counted on ${idle} of ${count(proofs.length, 'task')}, where neither the untouched tree nor a reference passes it.`,
        )
    }
  }
}

function projectKeyOf({ origin, bench, install }: IntentTask): string {
  return JSON.stringify(['repo' in origin ? origin.repo : bench, install])
}

/** A proof, or why there is none. A fixture or a service that cannot be prepared gives neither: its trials report that, at no cost. */
async function proofOf(
  task: IntentTask,
  settings: ProofSettings,
  signal?: AbortSignal,
): Promise<Proof | string | undefined> {
  const first = await prepared(task, settings, signal).catch((error: unknown) => {
    if (error instanceof Fault || error instanceof InputError) return undefined
    throw error
  })
  if (!first) return undefined
  const hasReference = task.oracle.reference !== undefined
  try {
    const { check = {} } = settings
    const untouched = await runExtraChecks(first, check, signal)
    const { problem, checks, baseline: found } = await examineUntouched(first, signal)
    if (problem !== undefined) return problem
    const reference = hasReference
      ? await first.withAnother({ signal }, (workbench) => examineSolution(workbench, 'reference', signal))
      : undefined
    if (reference?.problem !== undefined) return `The reference does not pass. ${reference.problem}`
    const missing = missingTests(task.oracle.checks, checks)
    const bare = { ...task, oracle: { ...task.oracle, hidden_files: undefined } }
    const withoutHidden =
      task.oracle.hidden_files !== undefined && missing.flat().length > 1
        ? await first.withAnother({ task: bare, signal }, (workbench) => examineUntouched(workbench, signal))
        : undefined
    const baseline = withBlocked(found, missing, withoutHidden?.checks ?? [])
    const failing = Object.entries(check).filter(([name]) => !untouched.get(name)?.passed)
    const solved =
      hasReference && failing.length > 0
        ? await first.withAnother({ signal }, async (workbench) => {
            await applySolution(workbench, 'reference', signal)
            return runExtraChecks(workbench, Object.fromEntries(failing), signal)
          })
        : undefined
    const counted = Object.keys(check).filter((name) => untouched.get(name)?.passed || solved?.get(name)?.passed)
    return { baseline: reference ? withoutRetired(baseline, reference.checks) : baseline, counted }
  } catch (error) {
    if (error instanceof Fault && error.kind === 'task') return error.message
    throw error
  } finally {
    first.close()
  }
}

async function prepared(task: IntentTask, settings: ProofSettings, signal?: AbortSignal): Promise<Workbench> {
  const workbench = await Workbench.open(task, settings, signal)
  try {
    await workbench.services.start('agent', signal)
    return workbench
  } catch (error) {
    workbench.close()
    throw error
  }
}

function stored(file: string): Proof | undefined {
  try {
    return readJson(file, proofSchema, { what: 'proof' })
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

/** Where nothing can be written, the next run proves the task again. */
function store(file: string, proof: Proof): Proof {
  try {
    writeWhole(join(dirname(file), '.gitignore'), '*\n')
    writeWhole(file, jsonText(proof))
  } catch (error) {
    if (!(error instanceof StorageError)) throw error
  }
  return proof
}
