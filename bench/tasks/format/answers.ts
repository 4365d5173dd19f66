// Finds the answers that lie among a project's files.
import { closeSync, constants, openSync, readSync } from 'node:fs'
import { join } from 'node:path'
import { attempt, entriesIn, kindOf, namesIn, textIn } from '../../files/index.js'

const RECORDS = /^\W{0,9}schemaVersion":\s*\d+,\s*"(?:plans?|records?|mock|trial)"/
const TRAJECTORY = /^\s*\{\s*"schema_version":\s*"ATIF/
const RECORD_FILES = ['journal.jsonl', 'results.raw.json', 'replies.jsonl']
const RUN_FILES = new Set([
  ...RECORD_FILES,
  'runs',
  'earlier',
  'results.json',
  'results.md',
  'report.html',
  'diff-repair-report.json',
])
const NEVER_SEARCHED = new Set(['.git', 'node_modules', 'site-packages', '__pycache__'])
const HEAD_BYTES = 200

/** Marks the folder of an exported task. */
export const EXPORT_RECEIPT = '.intentbench-export.json'

/** Picks some of the names in a folder, or `.` for the whole of it. */
export type Finder = (folder: string, names: readonly string[]) => string[]

/** The absolute paths of all that the finders pick beneath `root`. */
export function findIn(root: string, ...finders: Finder[]): string[] {
  const entries = entriesIn(root)
  const names = entries.map(({ name }) => name)
  const own = finders.flatMap((finder) => finder(root, names))
  if (own.includes('.')) return [root]
  return entries.flatMap((entry) => {
    const path = join(root, entry.name)
    if (own.includes(entry.name)) return path
    return entry.isDirectory() && !NEVER_SEARCHED.has(entry.name) ? findIn(path, ...finders) : []
  })
}

/**
 * What a run or an export left. Their diffs, replies and solutions are answers.
 * A run is known by its content, since its folder can have any name and hold the user's files too.
 */
export const outputFiles: Finder = (folder, names) => {
  if (names.includes(EXPORT_RECEIPT)) return ['.']
  const begins = (name: string, start: RegExp): boolean =>
    names.includes(name) && start.test(headOf(join(folder, name)))
  if (names.includes('diff.patch') && begins('trajectory.json', TRAJECTORY)) return ['.']
  if (!RECORD_FILES.some((name) => begins(name, RECORDS))) return []
  const visible = names.filter((name) => !name.startsWith('.'))
  return visible.every((name) => RUN_FILES.has(name)) ? ['.'] : names.filter((name) => RUN_FILES.has(name))
}

/** A benchmark folder's hidden tests and patches. They hold the tests and the code that a new task takes away. */
export const benchmarkFiles: Finder = (folder, names) => {
  const inTasks = names.includes('tasks') ? namesIn(join(folder, 'tasks')) : []
  const isYaml = (name: string): boolean => /\.ya?ml$/i.test(name)
  const isTask = (name: string): boolean => /^messy_request:/m.test(textIn(join(folder, 'tasks', name)))
  if (!inTasks.filter(isYaml).some(isTask)) return []
  const own = ['checks', 'solutions', ...(inTasks.every(isYaml) ? ['tasks'] : [])]
  return own.filter((name) => kindOf(join(folder, name)) === 'folder')
}

function headOf(file: string): string {
  const descriptor = attempt(() => openSync(file, constants.O_RDONLY | constants.O_NONBLOCK))
  if (descriptor === undefined) return ''
  const bytes = Buffer.alloc(HEAD_BYTES)
  const size = attempt(() => readSync(descriptor, bytes)) ?? 0
  closeSync(descriptor)
  return bytes.toString('utf8', 0, size)
}
