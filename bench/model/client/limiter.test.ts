import { expect, test } from 'vitest'
import { AdaptiveLimiter } from './limiter.js'

function fill(limiter, most = 100) {
  let entered = 0
  while (entered < most && limiter.tryEnter()) entered++
  return entered
}

function drain(limiter, places, before = () => {}) {
  for (let place = 0; place < places; place++) {
    before()
    limiter.release()
  }
}

test('a burst of 429s halves the limit once, and successes bring it back to the ceiling', () => {
  const limiter = new AdaptiveLimiter(16)
  const { era } = limiter
  drain(limiter, fill(limiter), () => limiter.cut(era))
  const rounds = Array.from({ length: 12 }, () => {
    const places = fill(limiter)
    drain(limiter, places, () => limiter.recover())
    return places
  })
  expect(rounds[0]).toBe(8)
  expect(rounds.at(-1)).toBe(16)
})

test('with no ceiling, a cut starts from what was in flight', () => {
  const limiter = new AdaptiveLimiter(Infinity)
  expect(fill(limiter, 40)).toBe(40)
  limiter.cut(limiter.era)
  drain(limiter, 40)
  expect(fill(limiter)).toBe(20)
})

test('a call that gives up in the queue takes no place', async () => {
  const limiter = new AdaptiveLimiter(1)
  const controller = new AbortController()
  limiter.tryEnter()
  const [first, second] = [limiter.queue(controller.signal), limiter.queue(undefined)]
  controller.abort(new Error('Stop'))
  limiter.release()
  await expect(first).rejects.toThrow('Stop')
  await second
  expect(limiter.tryEnter()).toBe(false)
})
