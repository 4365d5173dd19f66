import { z } from 'zod'
import {
  editFormats,
  folderTree,
  formatInstructions,
  RepairLoop,
  writeChanges,
  type FileChange,
} from '../../edits/index.js'
import { InputError, StorageError } from '../../input/errors.js'
import type { Assignment } from './agent.js'
import { defineTool, type Tool } from './tool.js'

/** A tool that applies an edit through the repair ladder. As in the edits suite, the fourth faulty edit fails the trial. */
export function editTool(name: string): Tool {
  const format = editFormats.find((known) => known === name)
  if (format === undefined)
    throw new InputError(`There is no edit format "${name}". Choose from ${editFormats.join(', ')}.`)
  const loops = new WeakMap<Assignment, RepairLoop>()
  const description = `Change files without writing them out whole. ${formatInstructions(format)}`
  return defineTool('edit', description, z.object({ edit: z.string() }), ({ edit }, assignment) => {
    const { root } = assignment.workbench.copy
    const target = { read: () => folderTree(root), write: (changes: readonly FileChange[]) => write(root, changes) }
    const loop = loops.get(assignment) ?? new RepairLoop(format, target)
    loops.set(assignment, loop)
    try {
      const { result, feedback } = loop.submit(edit, 'stop')
      const applied = result.outcome === 'refused' ? '' : `Edited ${result.changes.map(({ path }) => path).join(', ')}.`
      return `${applied}\n\n${feedback}`.trim()
    } finally {
      assignment.measure({ editRepairs: loop.repairCount })
    }
  })
}

/** A folder that the agent has locked is its own trouble, and must not stop the run as a storage failure would. */
function write(root: string, changes: readonly FileChange[]): void {
  try {
    writeChanges(root, changes)
  } catch (error) {
    throw error instanceof StorageError ? error.cause : error
  }
}
