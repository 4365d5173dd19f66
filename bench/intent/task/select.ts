import { accessSync, constants } from 'node:fs'
import { delimiter, resolve } from 'node:path'
import { InputError } from '../../input/errors.js'
import { compareText } from '../../text/order.js'
import type { IntentTask } from './format.js'
import { kindOf } from './load.js'

/** The tasks that have any of these tags. A tag that no task has is a mistake. */
export function withTags(tasks: readonly IntentTask[], tags: readonly string[]): IntentTask[] {
  const known = new Set(tasks.flatMap((task) => task.tags))
  const unknown = tags.find((tag) => !known.has(tag))
  if (unknown === undefined) return tasks.filter((task) => task.tags.some((tag) => tags.includes(tag)))
  const cure =
    known.size > 0 ? `Choose from ${[...known].toSorted(compareText).join(', ')}` : `Add \`tags: [${unknown}]\` to some`
  throw new InputError(`No task has the tag "${unknown}". ${cure}.`)
}

/** Why a task cannot run on this machine, if it cannot. */
export function whySkipped({ requires }: IntentTask): string | undefined {
  const missing = requires.filter((program) => !isInstalled(program))
  return missing.length > 0 ? `It needs ${missing.join(' and ')}, not found on PATH.` : undefined
}

function isInstalled(program: string): boolean {
  return (process.env['PATH'] ?? '').split(delimiter).some((folder) => isExecutable(resolve(folder, program)))
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return kindOf(path) === 'file'
  } catch {
    return false
  }
}
