import { expect, test } from 'vitest'
import { describeSample, mean, pairedTest, seededRandom, shuffled, sum } from './index.js'

test('describes a sample, and none for no values', () => {
  expect(describeSample([10, 2, 4, 1])).toMatchObject({ count: 4, mean: 4.25, median: 3, min: 1, max: 10, p95: 10 })
  expect(describeSample([3, 1, 2]).median).toBe(2)
  expect(describeSample([])).toBeNull()
})

test('a sum keeps what plain addition would round away', () => {
  expect(sum([1e16, 1, -1e16])).toBe(1)
})

test('a paired test refuses input that would give a meaningless figure', () => {
  expect(() => pairedTest([], 1)).toThrow(RangeError)
  expect(() => pairedTest([1, Math.log(0)], 0.1)).toThrow(RangeError)
})

test('a shuffle follows its seed and keeps every item', () => {
  const items = Array.from({ length: 20 }, (_, index) => index)
  expect(shuffled(items, 1)).toEqual(shuffled(items, 1))
  expect(shuffled(items, 1)).not.toEqual(shuffled(items, 2))
  expect(shuffled(items, 1).toSorted((a, b) => a - b)).toEqual(items)
})

test('neighbouring seeds give unrelated first numbers, so neither arm tends to go first', () => {
  const seeds = Array.from({ length: 2000 }, (_, seed) => seed)
  expect(mean(seeds.map((seed) => seededRandom(seed)()))).toBeCloseTo(0.5, 1)
  expect(mean(seeds.map((seed) => shuffled([0, 1], seed)[0]))).toBeCloseTo(0.5, 1)
})
