import { expect, test } from 'vitest'
import { retryDelayMs } from './retry.js'

function delays(cause, { doubted = false, jitter = 1 } = {}) {
  const failures = Array.from({ length: 30 }, () => ({ cause, message: '' }))
  return failures.flatMap((_, index) => retryDelayMs(failures.slice(0, index + 1), doubted, jitter) ?? [])
}

test('delays double, with jitter, and come to an end', () => {
  expect(delays('passing')).toEqual([100, 200, 400, 800, 1600, 3200, 6400])
  expect(delays('passing', { jitter: 0 })).toEqual([50, 100, 200, 400, 800, 1600, 3200])
})

test('a rate limit is waited out for over a minute', () => {
  expect(delays('rate-limit', { jitter: 0.6 }).reduce((a, b) => a + b)).toBeGreaterThan(60_000)
})

test('an endpoint that has never worked gets three attempts', () => {
  expect(delays('passing', { doubted: true })).toHaveLength(2)
})
