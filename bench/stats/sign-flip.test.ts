import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { normalCdf } from './distributions.js'
import { seededRandom, shuffled, signFlipP, sum } from './index.js'

/** Counts sign patterns in whole numbers, where no rounding can hide a tie. */
function exactP(integers) {
  let ways = new Map([[0, 1]])
  for (const value of integers) {
    const next = new Map()
    for (const [total, count] of ways) {
      for (const reached of [total + value, total - value]) next.set(reached, (next.get(reached) ?? 0) + count / 2)
    }
    ways = next
  }
  return sum([...ways].filter(([total]) => Math.abs(total) >= Math.abs(sum(integers))).map(([, count]) => count))
}

test('is exact for pass rates, whatever their rounding', () => {
  const pairs = fc.array(fc.tuple(fc.nat(7), fc.nat(7)), { maxLength: 80, size: 'max' })
  fc.assert(
    fc.property(pairs, (passes) => {
      const p = signFlipP(passes.map(([a, b]) => b / 7 - a / 7))
      expect(p).toBeCloseTo(exactP(passes.map(([a, b]) => b - a)), 12)
    }),
    { seed: 1, numRuns: 60 },
  )
})

test('is exact when errored trials leave tasks with different numbers of repeats', () => {
  const sixtieths = Array.from({ length: 50 }, (_, task) => [12, -15, 20, 30, -24, 60, 3][task % 7])
  expect(signFlipP(sixtieths.map((value) => value / 60))).toBeCloseTo(exactP(sixtieths), 12)
})

test('estimates closely off a grid, and the same in any order', () => {
  const random = seededRandom(5)
  const integers = Array.from({ length: 40 }, () => Math.round(random() * 200 - 80))
  const differences = integers.map((value) => value + random() * 1e-3)
  expect(Math.abs(signFlipP(differences) - exactP(integers))).toBeLessThan(0.005)
  expect(signFlipP(shuffled(differences, 2))).toBe(signFlipP(differences))
})

test('meets the normal limit at 100,000 tasks', () => {
  const differences = Array.from({ length: 100_000 }, (_, task) => (task < 50_300 ? 1 : -1))
  expect(signFlipP(differences)).toBeCloseTo(2 * normalCdf(-599 / Math.sqrt(100_000)), 3)
})

test('one huge difference among many small ones is no evidence', () => {
  const differences = [1e4, ...Array.from({ length: 5000 }, (_, task) => Math.sin(task))]
  expect(signFlipP(differences)).toBeGreaterThan(0.4)
})
