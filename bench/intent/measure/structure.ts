import type { Metrics, MetricSpec } from '../../experiment/index.js'
import { InputError } from '../../files/index.js'
import type { IntentTask, Workbench } from '../../tasks/index.js'

// Loaded only for tasks that ask for it.
const loadSimplify = (): Promise<typeof import('../../simplify/index.js')> => import('../../simplify/index.js')

/** They get no verdict: deleting the code would win it. */
export async function structureMetrics(tasks: readonly IntentTask[]): Promise<Record<string, MetricSpec>> {
  if (!tasks.some(({ oracle }) => oracle.simplify)) return {}
  const { deltaLabels } = await loadSimplify()
  return Object.fromEntries(Object.entries(deltaLabels).map(([name, label]) => [name, { scale: 'count', label }]))
}

/** How the agent changed the code's size, complexity and duplication, for a task that asks. */
export async function measureStructure({ task, template, copy }: Workbench, signal: AbortSignal): Promise<Metrics> {
  if (!task.oracle.simplify) return {}
  const { deltaLabels, measureFolders } = await loadSimplify()
  try {
    return await measureFolders(template.root, copy.root, { signal })
  } catch (error) {
    // The agent may leave a tree that cannot be captured.
    if (error instanceof InputError) return Object.fromEntries(Object.keys(deltaLabels).map((name) => [name, null]))
    throw error
  }
}
