import { expect, test } from 'vitest'
import { mean } from '../../stats/index.js'
import { drawOutcomes, planOf, SIMULATED_ARMS, simulateRun } from '../../testing/simulated-runs.js'
import { armRecords } from './arm.js'
import { compareArms } from './comparisons.js'
import { stoppingOf } from './savings.js'

/** Set SIMULATED_RUNS for more, and to print the figures of docs/statistics.md. */
const GIVEN = process.env.SIMULATED_RUNS
const RUNS = Number(GIVEN ?? 150)

/** The part of the summary that gives verdicts. The rest would take most of the time. */
function judge({ plans, records }) {
  const [{ arms, metrics }] = plans
  const stopEarly = stoppingOf({ plans, records })
  const byArm = arms.map(({ name }) =>
    armRecords(
      name,
      records.filter(({ arm }) => arm === name),
    ),
  )
  const design = { groupOf: () => undefined, look: stopEarly?.look, signFlips: false }
  return { stopEarly, comparisons: compareArms(byArm, metrics, design) }
}

/** The same outcomes are run with and without --stop-early. Figures are shares of the runs, or of the planned trials. */
function simulate(scenario, { fixedToo = false } = {}) {
  const { tasks, repeats, gains } = scenario
  const arms = SIMULATED_ARMS.slice(0, gains.length + 1).map((name) => ({ name }))
  const runs = Array.from({ length: RUNS }, (_, seed) => {
    const [plan, outcome] = [planOf(tasks, repeats, { arms, seed }), drawOutcomes(scenario, seed)]
    const early = judge(simulateRun(plan, outcome, { stopEarly: true }))
    return { early, fixed: fixedToo ? judge(simulateRun(plan, outcome)) : undefined }
  })
  const shown = (kind, metric) =>
    mean(
      runs.map((run) =>
        Number(run[kind].comparisons.some((each) => each.metric === metric && /better|worse/.test(each.verdict))),
      ),
    )
  const figures = {
    passed: shown('early', 'passed'),
    cost: shown('early', 'costUsd'),
    ...(fixedToo && { passedFixed: shown('fixed', 'passed'), costFixed: shown('fixed', 'costUsd') }),
    saved: mean(runs.map(({ early }) => early.stopEarly.saved.trials)) / (tasks * repeats * arms.length),
  }
  if (GIVEN) process.stderr.write(`${JSON.stringify([scenario, figures])}\n`)
  return figures
}

const timeout = RUNS * 1000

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
  // One scenario's rate is uncertain by two points in a quick run, which is allowed twice that.
  expect(Math.max(...rates)).toBeLessThanOrEqual(RUNS >= 1000 ? 0.07 : 0.11)
})

test('at most 4 points of power are lost, on pass rate and on cost', { timeout }, () => {
  const losses = [
    ['passed', { tasks: 30, repeats: 3, gains: [0.2] }],
    ['passed', { tasks: 24, repeats: 3, gains: [0.25, 0] }],
    ['cost', { tasks: 24, repeats: 3, gains: [0], costRatio: 1.2 }],
  ].map(([metric, scenario]) => {
    const figures = simulate(scenario, { fixedToo: true })
    expect(figures[`${metric}Fixed`]).toBeGreaterThan(0.5)
    return figures[`${metric}Fixed`] - figures[metric]
  })
  // One scenario's loss is uncertain by over a point in a quick run.
  expect(RUNS >= 1000 ? Math.max(...losses) : mean(losses)).toBeLessThanOrEqual(0.04)
})

test.for([
  { tasks: 30, repeats: 3, gains: [0.4] },
  { tasks: 24, repeats: 3, gains: [0.5], costRatio: 1 },
])('a third of the trials are saved on a clear effect: %j', { timeout }, (scenario) => {
  const { passed, saved } = simulate(scenario)
  expect(passed).toBeGreaterThan(0.98)
  expect(saved).toBeGreaterThanOrEqual(0.33)
})
