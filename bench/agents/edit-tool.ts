import { z } from 'zod'
import { editFormats, folderTarget, formatInstructions, RepairLoop } from '../edits/index.js'
import { InputError, StorageError } from '../files/index.js'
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
    const loop = loops.get(assignment) ?? new RepairLoop(format, folderTarget(assignment.workbench.copy.root))
    loops.set(assignment, loop)
    try {
      const { result, feedback } = loop.submit(edit, 'stop')
      const applied = result.outcome === 'refused' ? '' : `Edited ${result.changes.map(({ path }) => path).join(', ')}.`
      return `${applied}\n\n${feedback}`.trim()
    } catch (error) {
      // A folder that the agent has locked is its own trouble, and must not stop the run as a storage failure would.
      throw error instanceof StorageError ? error.cause : error
    } finally {
      assignment.measure({ editRepairs: loop.repairCount })
    }
  })
}
