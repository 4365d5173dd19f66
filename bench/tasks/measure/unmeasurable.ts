import { codeOf, messageOf, StorageError } from '../../files/index.js'
import { clipText } from '../../text/index.js'
import type { Workbench } from '../workbench.js'
import { checkWork, inspectWork } from './measure.js'

/**
 * Measuring a tree threw `error`. If an untouched copy can be measured, the cause is what the agent left, and this
 * returns the reason for its miss. Otherwise the task or the machine is at fault, and it throws.
 */
export async function blameTree(workbench: Workbench, error: unknown, signal?: AbortSignal): Promise<string> {
  if (signal?.aborted || error instanceof StorageError || ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? ''))
    throw error
  await workbench.withAnother({ signal }, (untouched) => checkWork(untouched, inspectWork(untouched), signal))
  return `The tree that the agent left cannot be measured (${clipText(messageOf(error), 200)}).`
}
