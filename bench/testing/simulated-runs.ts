import { dueBeforeNextLook, planSchema, planWork, settingsSchema, summarize } from '../experiment/index.js'
import type { Plan, RunData, SuiteSummary, TrialGroup, TrialRecord } from '../experiment/index.js'
import { withStoppingRule } from '../experiment/plan/looks.js'
import { blocksOf } from '../experiment/plan/schedule.js'
import { seededRandom } from '../stats/index.js'

/** Decides one trial. Tasks are numbered from 0. */
export type Outcome = (task: number, arm: string, repeat: number) => Partial<TrialRecord>

export function planOf(tasks: number, repeats: number, more: Partial<Plan> = {}): Plan {
  return planSchema.parse({
    run: 'run',
    suite: 'suite',
    tasks: Array.from({ length: tasks }, (_, index) => ({ id: `t${index}` })),
    arms: [{ name: 'A' }, { name: 'B' }],
    metrics: { costUsd: { better: 'lower', scale: 'ratio' } },
    repeats,
    ...more,
  })
}

/** Plans and runs, or resumes, as the command line does, with `outcome` in place of the trials. */
export function simulateRun(plan: Plan, outcome: Outcome, given: object = {}, earlier?: RunData): RunData {
  const settings = settingsSchema.parse(given)
  // A fresh run skips the shuffle within each third, which is slow and changes no record.
  const { plans, groups } = earlier
    ? planWork([plan], earlier, settings, 'results')
    : { plans: withStoppingRule([plan], undefined, settings), groups: blocksOf(plan) }
  const records = [...(earlier?.records ?? [])]
  const pending = new Set(groups)
  for (let due: TrialGroup[]; (due = dueBeforeNextLook([...pending], { plans, records })).length > 0;) {
    for (const group of due) {
      pending.delete(group)
      const { suite, task, repeat, arms } = group
      const shared = { run: plan.run, suite, task, repeat, mock: false, status: 'failed' as const, metrics: {} }
      records.push(...arms.map((arm) => ({ ...shared, arm, ...outcome(Number(task.slice(1)), arm, repeat) })))
    }
  }
  return { plans, records }
}

export function suiteOf(run: RunData): SuiteSummary {
  const [suite] = Object.values(summarize(run).suites)
  if (!suite) throw new Error('The run has no suite.')
  return suite
}

export function normalFrom(random: () => number): () => number {
  return () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
}

export interface Scenario {
  tasks: number
  repeats: number
  /** Each candidate's true gain in pass rate. */
  gains: number[]
  /** Each candidate's cost over the baseline's. Without it, trials have no cost. */
  costRatio?: number
}

export const SIMULATED_ARMS = ['A', 'B', 'C']

/** Task rates lie evenly over the range that leaves room for the gain. An arm's rate and cost vary from task to task. */
export function drawOutcomes({ tasks, repeats, gains, costRatio }: Scenario, seed: number): Outcome {
  const random = seededRandom(seed)
  const normal = normalFrom(random)
  const room = 1 - Math.max(...gains)
  const table = Array.from({ length: tasks }, () => {
    const [base, size] = [random() * room, Math.exp(normal())]
    return [0, ...gains].map((gain, arm) => {
      const centre = base + gain
      const rate = centre + Math.min(0.2, centre, 1 - centre) * (2 * random() - 1)
      const cost = size * (arm > 0 ? (costRatio ?? 1) : 1) * Math.exp(0.1 * normal())
      const trials: Partial<TrialRecord>[] = []
      while (trials.length < repeats) {
        const status = random() < rate ? 'passed' : 'failed'
        trials.push({ status, metrics: costRatio === undefined ? {} : { costUsd: cost * Math.exp(0.3 * normal()) } })
      }
      return trials
    })
  })
  return (task, arm, repeat) => table[task]?.[SIMULATED_ARMS.indexOf(arm)]?.[repeat] ?? {}
}
