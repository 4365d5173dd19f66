import { expect, test } from 'vitest'
import { mean, seededRandom } from '../../stats/index.js'
import { normalFrom, planOf, simulateRun, suiteOf } from '../../testing/simulated-runs.js'
import { intentMetrics } from './metrics.js'

/** Six tasks, on each of which B costs more. Every other metric of the suite varies too, as it does in a real run. */
function costVerdict(seed, spread) {
  const random = seededRandom(seed)
  const normal = normalFrom(random)
  const noise = (sd) => Math.exp(sd * normal())
  let logs
  do {
    const draws = Array.from({ length: 6 }, () => spread * normal())
    logs = draws.map((draw) => Math.log(1.64) + draw - mean(draws))
  } while (Math.min(...logs) <= 0)
  const sizes = logs.map(() => noise(0.8))
  const outcome = (task, arm) => {
    const cost = sizes[task] * Math.exp(arm === 'B' ? logs[task] : 0)
    const [checksPass, strays] = [Number(random() < 0.7), Number(random() < 0.2)]
    const metrics = {
      checksPass,
      targetsFixed: checksPass || random(),
      testsBroken: checksPass ? 0 : Math.floor(3 * random()),
      intentAccuracy: random(),
      unintendedChanges: strays,
      turns: Math.ceil(10 * cost * noise(0.2)),
      tokens: 1e5 * cost * noise(0.1),
      costUsd: cost,
      wallTime: 60 * cost * noise(0.3),
    }
    return { status: checksPass && !strays ? 'passed' : 'failed', metrics }
  }
  const { comparisons } = suiteOf(simulateRun(planOf(6, 1, { metrics: intentMetrics }), outcome))
  return comparisons.find(({ metric }) => metric === 'costUsd').verdict
}

test.each([0.15, 0.25])('1.64 times the cost on six tasks of six gets a verdict, at a spread of %d', (spread) => {
  const share = mean(Array.from({ length: 100 }, (_, seed) => Number(costVerdict(seed, spread) === 'worse')))
  expect(share).toBeGreaterThanOrEqual(0.9)
})
