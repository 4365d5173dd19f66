import { expect, test } from 'vitest'
import * as stats from './index.js'

test('the planning spread gives the documented sizes', () => {
  const sd = stats.plannedSd(5)
  expect(stats.detectableEffect({ sd, tasks: 9, step: 1 })).toBeCloseTo(0.37, 2)
  expect(stats.tasksNeeded({ sd, effect: 0.2, step: 1 })).toBe(26)
  expect(stats.tasksNeeded({ sd, effect: 0.1, step: 1 })).toBe(98)
})

test('tasksNeeded is the first size that detects the effect', () => {
  const tasks = stats.tasksNeeded({ sd: 0.5, effect: 0.03, step: 1 })
  expect(stats.detectableEffect({ sd: 0.5, tasks, step: 1 })).toBeLessThanOrEqual(0.03)
  expect(stats.detectableEffect({ sd: 0.5, tasks: tasks - 1, step: 1 })).toBeGreaterThan(0.03)
  expect(stats.tasksNeeded({ sd: 0, effect: 5, step: 1 })).toBe(stats.FEWEST_TASKS)
  expect(stats.tasksNeeded({ sd: 0.5, effect: 0, step: 1 })).toBe(Infinity)
})

/** Two equal arms, five repeats, and pass rates that lie evenly between 0 and 1. */
function equalArms(tasks, random) {
  const rate = (p) => stats.mean(Array.from({ length: 5 }, () => Number(random() < p)))
  return stats.pairedTest(
    Array.from({ length: tasks }, random).map((p) => rate(p) - rate(p)),
    1,
  )
}

test.each([9, 21, 50])('at %i tasks, simulated equal arms pass the gate as predicted and rarely differ', (tasks) => {
  const random = stats.seededRandom(tasks)
  const runs = Array.from({ length: 1000 }, () => equalArms(tasks, random))
  const predicted = stats.chanceToPassRegressionGate({ sd: stats.unchangedSd(5), tasks, step: 1, margin: 0.1 })
  expect(Math.abs(stats.mean(runs.map(({ low }) => Number(low > -0.1))) - predicted)).toBeLessThan(0.04)
  expect(stats.mean(runs.map(({ p }) => Number(p < 0.05)))).toBeLessThan(0.07)
  expect(runs.every(({ p, low, high }) => p < 0.05 === (low > 0 || high < 0))).toBe(true)
})

test('the gate has no chance with too few tasks, and with no spread the floor decides', () => {
  expect(stats.chanceToPassRegressionGate({ sd: 0.01, tasks: 5, step: 1, margin: 1 })).toBe(0)
  expect(stats.chanceToPassRegressionGate({ sd: 0, tasks: 9, step: 1, margin: 0.1 })).toBe(0)
  expect(stats.chanceToPassRegressionGate({ sd: 0, tasks: 50, step: 1, margin: 0.1 })).toBe(1)
  expect(stats.chanceToPassRegressionGate({ sd: 0.3, tasks: 100_000, step: 1, margin: 0.1 })).toBe(1)
})
