import { expect, test } from 'vitest'
import { mean } from '../../stats/index.js'
import { drawOutcomes, planOf, SIMULATED_ARMS, simulateRun, suiteOf } from '../../testing/simulated-runs.js'
import { looksOf } from '../plan/looks.js'
import { armRecords } from './arm.js'
import { compareArms } from './comparisons.js'
import { reasonToStop } from './stopping.js'

/** Set SIMULATED_RUNS for more, and to print the figures of docs/statistics.md. */
const GIVEN = process.env.SIMULATED_RUNS
const RUNS = Number(GIVEN ?? 1000)
const timeout = RUNS * 200

function designOf({ tasks, repeats, gains, costRatio }) {
  const arms = SIMULATED_ARMS.slice(0, gains.length + 1).map((name) => ({ name }))
  const plan = planOf(tasks, repeats, { arms, ...(costRatio === undefined && { metrics: {} }) })
  return { plan, looks: looksOf(plan) }
}

/** The product's looks, rule and verdicts, without the bookkeeping of a journal, which would take most of the time. */
function runOnce({ plan, looks }, outcome) {
  const made = []
  const armsAt = (look) => (made[look.number] ??= armsOver(look.tasks))
  const armsOver = (tasks) =>
    plan.arms.map(({ name }) => {
      const records = []
      for (const task of tasks) {
        const number = Number(task.slice(1))
        for (let repeat = 0; repeat < plan.repeats; repeat++) {
          const { status, metrics = {} } = outcome(number, name, repeat)
          records.push({ task, arm: name, repeat, status, metrics })
        }
      }
      return armRecords(name, records)
    })
  const compare = (arms, look) => compareArms(arms, plan.metrics, { groupOf: () => undefined, look, signFlips: false })
  const last = looks.at(-1)
  const stop = looks.find((look) => look === last || reasonToStop(plan, armsAt(look), look.number))
  return { stop, early: compare(armsAt(stop), stop.number), fixed: () => compare(armsAt(last)) }
}

/** The same outcomes are run with and without --stop-early. Figures are shares of the runs, or of the planned trials. */
function simulate(scenario, { fixedToo = Boolean(GIVEN) } = {}) {
  const design = designOf(scenario)
  const shown = (comparisons, metric) =>
    Number(comparisons.some((each) => each.metric === metric && /better|worse/.test(each.verdict)))
  const runs = Array.from({ length: RUNS }, (_, seed) => {
    const { stop, early, fixed } = runOnce(design, drawOutcomes(scenario, seed))
    const atFixedSize = fixedToo && fixed()
    return {
      passed: shown(early, 'passed'),
      cost: shown(early, 'costUsd'),
      ...(atFixedSize && { passedFixed: shown(atFixedSize, 'passed'), costFixed: shown(atFixedSize, 'costUsd') }),
      saved: 1 - stop.size / scenario.tasks,
    }
  })
  const figures = Object.fromEntries(Object.keys(runs[0]).map((name) => [name, mean(runs.map((run) => run[name]))]))
  if (GIVEN) process.stderr.write(`${JSON.stringify([scenario, figures])}\n`)
  return figures
}

test('the simulation stops where a whole run does, with the same verdicts', () => {
  const verdicts = (comparisons) => comparisons.map(({ metric, verdict, p }) => [metric, verdict, p.toFixed(9)])
  const stops = [[0], [0.3, 0], [0.8]].flatMap((gains) =>
    Array.from({ length: 10 }, (_, seed) => {
      const scenario = { tasks: 30, repeats: 2, gains, costRatio: 1.1 }
      const [design, outcome] = [designOf(scenario), drawOutcomes(scenario, seed)]
      const { stop, early } = runOnce(design, outcome)
      const { stopEarly, comparisons } = suiteOf(simulateRun(design.plan, outcome, { stopEarly: true }))
      expect([stop.number, verdicts(early)]).toEqual([stopEarly.look, verdicts(comparisons)])
      return stop.number
    }),
  )
  expect(new Set(stops)).toEqual(new Set([1, 2, 3]))
})

test('equal arms get at most 5% false verdicts, and 7% in any scenario', { timeout }, () => {
  const rates = [
    { tasks: 12, repeats: 5, gains: [0], costRatio: 1 },
    { tasks: 24, repeats: 3, gains: [0], costRatio: 1 },
    { tasks: 18, repeats: 2, gains: [0, 0], costRatio: 1 },
    { tasks: 60, repeats: 1, gains: [0] },
  ].flatMap((scenario) => {
    const { passed, cost } = simulate(scenario)
    return scenario.costRatio ? [passed, cost] : [passed]
  })
  expect(mean(rates)).toBeLessThanOrEqual(0.05)
  expect(Math.max(...rates)).toBeLessThanOrEqual(0.07)
})

test.for([
  ['passed', { tasks: 30, repeats: 3, gains: [0.2] }],
  ['passed', { tasks: 24, repeats: 3, gains: [0.25, 0] }],
  ['cost', { tasks: 24, repeats: 3, gains: [0], costRatio: 1.2 }],
])('at most 4 points of power are lost on %s: %j', { timeout }, ([metric, scenario]) => {
  const figures = simulate(scenario, { fixedToo: true })
  expect(figures[`${metric as string}Fixed`]).toBeGreaterThan(0.5)
  expect(figures[`${metric as string}Fixed`] - figures[metric]).toBeLessThanOrEqual(0.04)
})

test.for([
  { tasks: 30, repeats: 3, gains: [0.4] },
  { tasks: 24, repeats: 3, gains: [0.5], costRatio: 1 },
])('a third of the trials are saved on a clear effect: %j', { timeout }, (scenario) => {
  const { passed, saved } = simulate(scenario)
  expect(passed).toBeGreaterThan(0.98)
  expect(saved).toBeGreaterThanOrEqual(1 / 3)
})
