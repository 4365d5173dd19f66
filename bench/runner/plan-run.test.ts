import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { judgeRun, startingSettings, summarize } from '../experiment/index.js'
import { armOf } from '../testing/records.js'
import { planOf } from '../testing/simulated-runs.js'
import { planRun } from './plan-run.js'
import { requestFrom } from './request.js'

beforeEach(() => {
  for (const name of ['MOCK_BACKEND', 'OPENAI_API_KEY', 'OPENAI_BASE_URL']) vi.stubEnv(name, undefined)
})
afterEach(() => void vi.unstubAllEnvs())

const requestWith = (flags) => requestFrom(['s.suite.ts'], flags, {})

test.each([
  [{ task: ['t99'] }, /no task with the id t99/],
  [{ arms: ['A', 'Z'] }, /--arms: there is no arm named Z/],
  [{ minPassRate: { Z: 0.5 } }, /min-pass-rate: there is no arm named Z/],
  [{}, /Set OPENAI_API_KEY.*--mock/],
])('a live run with %j and no key is refused', (flags, message) => {
  const loaded = { plans: [planOf(2, 1, { tokensPerTrial: 1 })], armNames: ['A', 'B'] }
  expect(() => planRun(loaded, requestWith(flags), undefined, [])).toThrow(message)
})

test.each([
  [{}, 'undecided'],
  [{ mock: true }, 'passed'],
])('under MOCK_BACKEND, a gate with the flags %j is %s', (flags, overall) => {
  vi.stubEnv('MOCK_BACKEND', '1')
  const { settings } = requestWith({ ...flags, minPassRate: 0.5 })
  const results = summarize({ plans: [], records: armOf('A', ['P'], { mock: settings.mock }) })
  expect(judgeRun(results, [], settings).overall).toBe(overall)
})

test('a resumed run keeps --stop-early without the flag', () => {
  const earlier = { plans: [planOf(18, 1, { stopEarly: {} })], records: [] }
  expect(startingSettings(requestWith({ resume: true }).settings, { earlier }).stopEarly).toBe(true)
})
