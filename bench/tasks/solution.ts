import { cpSync } from 'node:fs'
import { basename, join } from 'node:path'
import { decodeText, Fault, MEBIBYTE, readBytes } from '../files/index.js'
import { oneLine } from '../text/index.js'
import { describeEnd, withScratch } from '../workspace/index.js'
import { isScript, solutionAt } from './format/private-paths.js'
import type { IntentTask } from './format/format.js'
import { benchPath } from './format/load.js'
import type { Workbench } from './workbench.js'

export type SolutionKind = 'reference' | 'misreading'

const SCRIPT_TIMEOUT_MS = 1_800_000

export const APPLY_PATCH = 'git apply --whitespace=nowarn'

export function readSolution({ bench, oracle }: IntentTask, kind: SolutionKind): Buffer | undefined {
  const path = oracle[kind]
  return path === undefined ? undefined : readBytes(benchPath(bench, path), { what: 'patch', maxBytes: 64 * MEBIBYTE })
}

/** Applies one of the task's patches to the copy, or runs its script as an agent would. It returns a script's complaint. */
export async function applySolution(
  workbench: Workbench,
  kind: SolutionKind,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { task, copy } = workbench
  const [path = '', bytes] = [task.oracle[kind], readSolution(task, kind)]
  if (bytes === undefined) throw new Fault('task', `${task.file}: there is no ${kind}. Add \`oracle.${kind}\`.`)
  if (isScript(path)) return runScript(workbench, benchPath(task.bench, path), bytes, signal)
  const { exitCode, output } = await copy.run(APPLY_PATCH, {
    stdin: bytes,
    timeoutMs: 120_000,
    signal,
    outsideImage: true,
  })
  if (exitCode === 0) return undefined
  throw new Fault('task', `The ${kind} does not apply to the tree after setup: ${output.trim().slice(0, 500)}`)
}

/** Its exit code does not count, as an agent's does not. It runs from a copy, since agents cannot see the original. */
async function runScript(
  workbench: Workbench,
  script: string,
  bytes: Buffer,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { task, copy } = workbench
  return withScratch('solution', async (folder) => {
    const whole = solutionAt(script, task.bench)
    cpSync(whole, whole === script ? join(folder, basename(script)) : folder, { recursive: true, dereference: true })
    const at = copy.image ? '/solution' : folder
    const interpreter = /^#!\s*(.*\S)/.exec(decodeText(bytes))?.[1]?.split(/\s+/) ?? ['/bin/sh']
    const result = await workbench.runAsAgent([...interpreter, join(at, basename(script))], {
      readOnly: [{ path: folder, at }],
      timeoutMs: task.timeout === undefined ? SCRIPT_TIMEOUT_MS : 1000 * task.timeout,
      signal,
    })
    return result.exitCode === 0
      ? undefined
      : `Its script ${describeEnd(result)}: ${oneLine(result.output.slice(-300), 300)}`
  })
}
