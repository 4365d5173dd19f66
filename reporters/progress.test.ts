import { expect, onTestFinished, test, vi } from 'vitest'
import { Progress } from './progress.js'

function lastLine(bills, mock = false) {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  onTestFinished(() => write.mockRestore())
  const progress = new Progress({ mock, inPlace: false })
  progress.expect(bills.length)
  for (const bill of bills) progress.add({ status: 'passed', ...bill })
  progress.end()
  return write.mock.lastCall[0]
}

const priced = { tokens: 600, costUsd: 0.25 }

test.each([
  [[priced, priced], 'tokens 1,200 · cost $0.50'],
  [[priced, { tokens: null, costUsd: null }, priced], 'tokens at least 1,200 · cost at least $0.50'],
  [[{ tokens: 600, costUsd: null }], 'tokens 600 · cost unavailable'],
  [[{ tokens: 0, costUsd: 0 }, { tokens: null }], 'tokens unavailable · cost unavailable'],
  [[{}], 'tokens unavailable · cost unavailable'],
])('totals say what is known, and no more: %j', (bills, words) => {
  expect(lastLine(bills)).toContain(words)
})

test('mock tokens are labelled as estimates', () => {
  expect(lastLine([priced], true)).toMatch(/^MOCK: 1\/1 done · 0 errored · tokens 600 \(estimated\)/)
})
