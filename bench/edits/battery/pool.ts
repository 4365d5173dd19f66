import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { InputError, kindOf, packagePath, readYaml } from '../../files/index.js'
import { shuffled } from '../../stats/index.js'
import { compareText, fingerprint } from '../../text/index.js'
import type { FileChange } from '../outcome.js'
import { isPlainPath } from '../paths.js'
import { LATE_TURN } from './detail.js'

const filesSchema = z.record(z.string().refine(isPlainPath, 'give a relative path, with no ".." or ".git"'), z.string())

const replacementSchema = z.strictObject({
  /** Default: the task's first file. */
  path: z.string().optional(),
  /** Text that occurs once; empty for a new file. */
  old: z.string(),
  new: z.string(),
})

const taskSchema = z
  .strictObject({
    id: z.coerce.string().min(1),
    files: filesSchema,
    /** Only the mock reads a turn's `reference`. */
    turns: z
      .array(z.strictObject({ request: z.string().min(1), reference: z.array(replacementSchema).optional() }))
      .min(1),
    /** JavaScript expressions over the files' exports, and the value of each after the last turn. */
    expect: z.record(z.string(), z.json()).optional(),
    /** For any other language: a shell line that exits 0, and files that only it sees. */
    check: z.strictObject({ run: z.string().min(1), files: filesSchema.optional() }).optional(),
  })
  .refine(
    (task) => task.check !== undefined || Object.keys(task.expect ?? {}).length > 0,
    'give `expect` or `check`, so that the result can be judged',
  )
export type EditTask = z.infer<typeof taskSchema>

const poolFileSchema = z.strictObject({ schemaVersion: z.literal(1).optional(), tasks: z.array(taskSchema).min(1) })

export interface Pool {
  tasks: EditTask[]
  /** Names the pool in records, without giving a private one away. */
  hash: string
}

/** Reads a YAML or JSON file, or every one in a folder; by default the bundled pool. */
export function loadPool(path: string = packagePath('fixtures', 'edits', 'pool')): Pool {
  const files =
    kindOf(path) === 'folder'
      ? readdirSync(path)
          .filter((name) => /^[^.].*\.(?:ya?ml|json)$/i.test(name))
          .map((name) => join(path, name))
      : [path]
  if (files.length === 0)
    throw new InputError(`${path}: this pool holds no .yaml file. See docs/edits.md for the format.`)
  const tasks = files
    .flatMap((file) => readYaml(file, poolFileSchema, { what: 'task pool' }).tasks)
    .toSorted((a, b) => compareText(a.id, b.id))
  const repeated = tasks.find((task, index) => task.id === tasks[index + 1]?.id)
  if (repeated) throw new InputError(`${path}: two tasks have the id ${repeated.id}. Give each its own.`)
  return { tasks, hash: fingerprint(tasks) }
}

/** Long tasks are drawn separately, in proportion to their share of the pool, so that every draw can show drift. */
export function drawTasks(tasks: readonly EditTask[], size: number, seed: number): EditTask[] {
  const order = shuffled(tasks, seed)
  const long = order.filter(({ turns }) => turns.length >= LATE_TURN)
  const drawn = long.slice(0, Math.ceil((size * long.length) / tasks.length))
  const short = order.filter(({ turns }) => turns.length < LATE_TURN).slice(0, size - drawn.length)
  return [...drawn, ...short].toSorted((a, b) => compareText(a.id, b.id))
}

/** What a turn's reference does to the files as they are by then; nothing, if it has none or it does not fit. */
export function referenceChanges(task: EditTask, turn: number, files: Readonly<Record<string, string>>): FileChange[] {
  const changes = new Map<string, FileChange>()
  for (const { path = Object.keys(task.files)[0] ?? '', old, new: text } of task.turns[turn]?.reference ?? []) {
    const before = files[path] ?? null
    const current = changes.get(path)?.after ?? before ?? ''
    if (old === '' ? current !== '' : current.split(old).length !== 2) return []
    changes.set(path, { path, before, after: current.replace(old, () => text) })
  }
  return [...changes.values()]
}
