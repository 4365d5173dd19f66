import { Fault, MEBIBYTE, readBytes } from '../files/index.js'
import type { IntentTask } from './format/format.js'
import { benchPath } from './format/load.js'
import type { Workbench } from './workbench.js'

export type SolutionKind = 'reference' | 'misreading'

export const APPLY_PATCH = 'git apply --whitespace=nowarn'

export function readSolution({ bench, oracle }: IntentTask, kind: SolutionKind): Buffer | undefined {
  const path = oracle[kind]
  return path === undefined ? undefined : readBytes(benchPath(bench, path), { what: 'patch', maxBytes: 64 * MEBIBYTE })
}

/** Applies one of the task's patches to the copy. */
export async function applySolution(
  { task, copy }: Workbench,
  kind: SolutionKind,
  signal?: AbortSignal,
): Promise<void> {
  const patch = readSolution(task, kind)
  if (patch === undefined) throw new Fault('task', `${task.file}: there is no ${kind}. Add \`oracle.${kind}\`.`)
  const { exitCode, output } = await copy.run(APPLY_PATCH, { stdin: patch, timeoutMs: 120_000, signal })
  if (exitCode === 0) return
  throw new Fault('task', `The ${kind} does not apply to the tree after setup: ${output.trim().slice(0, 500)}`)
}
