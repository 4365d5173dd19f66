// Checks that work as Harbor's verifier does: nothing is put back first, and a reward file decides.
import { cpSync } from 'node:fs'
import { Fault } from '../../../files/index.js'
import { oneLine } from '../../../text/index.js'
import { describeEnd, makeScratch, removeTree } from '../../../workspace/index.js'
import type { Check, Verifier } from '../../format/format.js'
import { benchPath } from '../../format/load.js'
import type { Workbench } from '../../workbench.js'
import { DEFAULT_CHECK_SECONDS, OUTPUT_BYTES, type CheckResult } from '../checks.js'
import { handOver } from './artifacts.js'
import { rewardIn } from './reward.js'
import { templateIn } from './variables.js'

export async function runVerifier(
  workbench: Workbench,
  verifier: Verifier,
  signal?: AbortSignal,
): Promise<CheckResult[]> {
  const { task } = workbench
  const { collect = [], separate } = verifier
  if (task.oracle.checks.length === 0) return []
  for (const { run, timeout = 60 } of collect)
    await workbench.runAsAgent(['bash', '-c', run], { timeoutMs: 1000 * timeout, signal })
  const verifyIn = (place: Workbench): Promise<CheckResult[]> =>
    place.services.during(signal, async () => {
      const results: CheckResult[] = []
      for (const check of task.oracle.checks) results.push(await verify(check, place, verifier, signal))
      return results
    })
  if (!separate) {
    if (!task.image?.keep_changes) await workbench.copy.resetImage()
    return verifyIn(workbench)
  }
  const own = separate.image && { ...task, image: separate.image, ...(separate.holds_tests && NO_FILES) }
  return workbench.withAnother({ task: own, signal }, async (place) => {
    await handOver(separate.artifacts, workbench.copy, place.copy, signal)
    return verifyIn(place)
  })
}

/** A reference that earns more than 1 shows another scale, on which 1 out of 100 would pass. */
export function whyNoPassMark(verifier: Verifier | undefined, ofReference: readonly CheckResult[]): string | undefined {
  const above = ofReference.find(({ reward = 0 }) => reward > 1)
  if (!above || verifier?.min_reward !== undefined) return undefined
  return `Its reward is ${above.reward}, so 1 cannot be the pass mark. Set \`oracle.verifier.min_reward\`.`
}

const NO_FILES = { origin: { image: true }, install: undefined } as const

async function verify(
  check: Check,
  workbench: Workbench,
  verifier: Verifier,
  signal?: AbortSignal,
): Promise<CheckResult> {
  const { task, copy } = workbench
  const { env = {}, allowHosts = [], ...access } = workbench.checkAccess(check.run)
  // Both are new folders of the host, so nothing that the agent left at their paths can be seen.
  const [tests, logs] = [makeScratch('tests'), makeScratch('logs')]
  const source = verifier.separate?.holds_tests ? undefined : verifier.tests
  try {
    if (source !== undefined) cpSync(benchPath(task.bench, source), tests, { recursive: true })
    const result = await copy.run(['bash', '-c', check.run], {
      ...access,
      writable: [
        { path: logs, at: '/logs/verifier' },
        ...(source === undefined ? [] : [{ path: tests, at: '/tests' }]),
      ],
      allowHosts: [...allowHosts.filter((host) => !task.oracle.allow_hosts?.includes(host)), ...verifier.allow_hosts],
      env: { ...env, ...variablesOf(verifier, env, task.file) },
      timeoutMs: 1000 * (check.timeout ?? DEFAULT_CHECK_SECONDS),
      maxOutputBytes: OUTPUT_BYTES,
      signal,
    })
    const reward = result.timedOut ? describeEnd(result) : rewardIn(logs)
    if (typeof reward === 'string')
      throw new Fault('task', `The verifier ${reward}. Its output ends: ${oneLine(result.output.slice(-500))}`)
    const lastLine = oneLine(result.output.trim().split('\n').at(-1) ?? '', 200)
    const passed = reward >= (verifier.min_reward ?? 1)
    const problem = passed ? undefined : `its reward is ${reward}${lastLine && ` (${lastLine})`}`
    return { run: check.run, passed, evidence: 'reward', reward, problem, output: result.output.trim() }
  } finally {
    for (const folder of [tests, logs]) removeTree(folder)
  }
}

function variablesOf(
  { env = {} }: Verifier,
  given: Readonly<Record<string, string>>,
  file: string,
): Record<string, string> {
  const valueOf = (written: string): string => {
    const template = templateIn(written)
    const value = template ? (given[template.name] ?? template.fallback) : written
    if (value !== undefined) return value
    throw new Fault(
      'task',
      `${file}: its verifier needs ${template?.name}. Export it, and pass --agent-env ${template?.name}.`,
    )
  }
  return Object.fromEntries(Object.entries(env).map(([name, written]) => [name, valueOf(written)]))
}
