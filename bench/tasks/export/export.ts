import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { Fault, InputError, jsonText, kindOf, readJson, requireOwn, writeWhole } from '../../files/index.js'
import { fileNameFor } from '../../text/index.js'
import { withScratch, type SandboxMode } from '../../workspace/index.js'
import { EXPORT_RECEIPT } from '../format/answers.js'
import type { IntentTask } from '../format/format.js'
import type { SkippedEntry } from '../import/imported.js'
import { digestsIn, writeOwnFolder, type Digests } from '../own-folder.js'
import { isRust } from '../measure/inline-tests.js'
import { Workbench } from '../workbench.js'
import { configOf, instructionOf } from './config.js'
import { writeEnvironment, type EnvironmentChoices } from './environment.js'
import { requireNoLeak } from './leaks.js'
import { writeRustParser, writeSolution, writeTests } from './verifier.js'

export interface ExportOptions extends EnvironmentChoices {
  /** Gets a folder for each task. */
  out: string
  sandbox?: SandboxMode | undefined
  onEntry?: (outcome: ExportedTask | SkippedEntry) => void
}

export interface ExportedTask {
  id: string
  folder: string
  /** What was guessed, and what does not carry over. */
  notes: string[]
}

export interface Exported {
  tasks: ExportedTask[]
  skipped: SkippedEntry[]
}

const RECEIPT_SIGNATURE = /^\{\s*"schemaVersion": \d+,\s*"exported":/
/** Lists what an export wrote, so that the next one knows its own files from the user's. */
const receiptSchema = z.object({ schemaVersion: z.literal(1), exported: z.record(z.string(), z.string()) })

/** Writes tasks as Harbor tasks. One that cannot be graded there as it is here is skipped. */
export async function exportTasks(tasks: readonly IntentTask[], options: ExportOptions): Promise<Exported> {
  const exported: Exported = { tasks: [], skipped: [] }
  for (const task of tasks) {
    await withScratch('export', async (staged) => {
      const outcome = await stage(task, staged, options).then(
        (notes) => ({ id: task.id, folder: join(options.out, fileNameFor(task.id)), notes }),
        (error: unknown) => {
          if (error instanceof InputError || error instanceof Fault) return { id: task.id, reason: error.message }
          throw error
        },
      )
      if ('reason' in outcome) exported.skipped.push(outcome)
      else exported.tasks.push(store(staged, outcome))
      options.onEntry?.(outcome)
    })
  }
  return exported
}

async function stage(task: IntentTask, folder: string, options: ExportOptions): Promise<string[]> {
  const { oracle, image } = task
  if (oracle.verifier)
    throw new InputError("It is graded by a verifier of Harbor's kind. Use the task that it came from.")
  if (image?.keep_changes || (image && oracle.setup.length > 0))
    throw new InputError(
      'Its checks may need changes outside the working folder, which a separate verifier does not get.',
    )
  // Only `setup` needs the dependencies here. The image installs its own.
  const bare = oracle.setup.length > 0 ? task : { ...task, install: undefined, install_at: undefined }
  const { workdir, notes } = await Workbench.with(bare, { sandbox: options.sandbox }, (workbench) => {
    if (workbench.template.files.some(isRust)) writeRustParser(join(folder, 'tests'))
    return writeEnvironment(join(folder, 'environment'), task, workbench, options)
  })
  writeTests(join(folder, 'tests'), task, workdir)
  writeSolution(join(folder, 'solution'), task, workdir)
  writeFileSync(join(folder, 'instruction.md'), instructionOf(task))
  writeFileSync(join(folder, 'task.toml'), configOf(task, workdir))
  requireNoLeak(folder, task)
  return [...notes, ...lossesOf(task)]
}

function lossesOf({ oracle, services }: IntentTask): string[] {
  const losses = [
    oracle.question_necessary === true && 'It needs a question, and nobody answers one in Harbor.',
    oracle.rubric.length > 0 && 'No judge marks its rubric.',
    Boolean(services?.length) && "Its services' programs must be in the image. The agent has to start them itself.",
    oracle.allow_hosts?.some((host) => /:\d+$|^(?:localhost|127\.)/.test(host)) === true &&
      'Harbor allows whole hosts, and none on this machine.',
    oracle.reference === undefined && "It has no reference, so Harbor's oracle cannot run it.",
  ]
  return losses.filter((loss) => loss !== false)
}

function store(staged: string, task: ExportedTask): ExportedTask {
  const receipt = join(task.folder, EXPORT_RECEIPT)
  requireOwn(receipt, RECEIPT_SIGNATURE)
  const earlier: Digests = kindOf(receipt) ? readJson(receipt, receiptSchema, { what: 'export receipt' }).exported : {}
  writeOwnFolder(staged, task.folder, earlier)
  writeWhole(receipt, jsonText({ schemaVersion: 1, exported: digestsIn(staged) }))
  return task
}
