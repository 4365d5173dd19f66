import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A user's suite of 8 tasks with no model. `good` passes all, `poor` one in four. Each trial logs itself to `ran.log`. */
export const sampleSuite = `
import { appendFileSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { experiment } from 'intentbench'

console.log('noise from the suite')
async function work(task: { id: string; n: number }, trial) {
  appendFileSync('ran.log', [task.id, trial.arm, trial.repeat].join(' ') + '\\n')
  while (trial.repeat > 0 && existsSync('hold')) await sleep(20, 0, { signal: trial.signal })
  return task.n
}
experiment('sample', {
  tasks: Array.from({ length: 8 }, (_, n) => ({ id: 't' + n, n })),
  arms: { poor: async (task, trial) => (await work(task, trial)) % 4, good: async (task, trial) => 0 * (await work(task, trial)) },
  score: (output, _task, trial) => ({ passed: output === 0, metrics: { size: 1 + (trial.seed % 7) + output } }),
  metrics: { size: { better: 'lower', scale: 'ratio' } },
})
`

/** The trials that the sample suite has started in this folder. */
export function startedTrials(folder: string): string[] {
  const log = join(folder, 'ran.log')
  return existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []
}
