import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { armOf } from '../../testing/records.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { estimateCost, requirePrices } from './preflight.js'
import { continuePlans } from './resume.js'
import { blocksOf, inRunningOrder } from './schedule.js'
import { planWork } from './work.js'
import { settingsSchema } from '../define/settings.js'
import { defineSuite } from '../define/suite.js'

const tasksOf = (count) => Array.from({ length: count }, (_, index) => ({ id: `t${index}` }))
const base = { tasks: tasksOf(4), arms: { A: () => 'a', B: () => 'b' }, score: () => ({ passed: true }) }
const planOf = (definition = {}, settings = {}) =>
  defineSuite('suite', { ...base, ...definition }, settingsSchema.parse({ model: 'm', ...settings })).plan()

test.each([
  [{ tasks: [{ id: 'x' }, { id: 'x' }] }, 'two tasks have the id x'],
  [{ tasks: [{ name: 'x' }] }, 'tasks.0.id: missing'],
  [{ arms: { current: () => 0, 2: () => 0 } }, 'may change the baseline'],
  [{ group: () => 3 }, 'tasks.0.group'],
  [{ arms: {} }, 'at least one arm'],
  [{ arms: { A: 'prompt' } }, 'arms.A: expected a function'],
  [{ metrics: { size: { better: 'less' } } }, 'metrics.size.better'],
])('a bad experiment is refused: %j', (definition, message) => {
  expect(() => planOf(definition)).toThrow(message)
})

test('a deterministic suite runs once, and --arms sets the baseline', () => {
  expect(planOf({ deterministic: true }, { repeats: 5, arms: ['B', 'A'] })).toMatchObject({
    repeats: 1,
    arms: [{ name: 'B' }, { name: 'A' }],
  })
})

test("a key among an arm's settings does not reach the plan", () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-dummy-0123456789')
  const plan = planOf({ arms: { A: { run: () => 0, settings: { apiKey: process.env.OPENAI_API_KEY } } } })
  vi.unstubAllEnvs()
  expect(JSON.stringify(plan)).not.toContain('sk-dummy')
})

test('the order is seeded, interleaves the arms, and ends each repeat before the next', () => {
  const blocks = blocksOf(planOf({ tasks: tasksOf(20) }, { repeats: 2 }))
  const order = inRunningOrder(blocks, 1)
  expect(inRunningOrder(blocks, 1)).toEqual(order)
  expect(inRunningOrder(blocks, 2)).not.toEqual(order)
  expect(new Set(order.map(({ arms }) => arms.join()))).toEqual(new Set(['A,B', 'B,A']))
  expect(order.map(({ repeat }) => repeat).join('')).toBe('0'.repeat(20) + '1'.repeat(20))
})

test('a million trials are refused', () => {
  const plans = [planOf({}, { repeats: 125_000 })]
  expect(() => planWork(plans, undefined, settingsSchema.parse({}), 'results')).toThrow('has 1,000,000 trials')
})

test('shards are even, and hold each pair once between them', () => {
  const shards = [1, 2, 3].map((index) => blocksOf(planOf({}, { repeats: 5, shard: { index, count: 3 } })))
  expect(shards.map(({ length }) => length)).toEqual([7, 7, 6])
  expect(new Set(shards.flat())).toEqual(new Set(blocksOf(planOf({}, { repeats: 5 }))))
})

describe('resuming', () => {
  const resume = (before, after) => continuePlans({ plans: [before], records: armOf('A', ['P']) }, [after], 'results')

  test.each([
    [{ tasks: [...tasksOf(3), { id: 't3', text: 'new' }] }, {}, 'the content of task t3 changed'],
    [{ tasks: tasksOf(3) }, {}, 'no longer has task t3'],
    [{ arms: { ...base.arms, B: () => 'other' } }, {}, "arm B: its function's source changed"],
    [
      { arms: { ...base.arms, B: { run: base.arms.B, version: '2' } } },
      {},
      'arm B: version changed from not set to "2"',
    ],
    [{ arms: { ...base.arms, B: { run: base.arms.B, settings: { prompt: 'x' } } } }, {}, 'arm B: prompt changed'],
    [{ score: () => ({ passed: false }) }, {}, 'score() changed'],
    [{}, { model: 'n' }, 'arm A: model changed from "m" to "n"'],
    [{}, { temperature: 1 }, 'temperature changed'],
    [{}, { seed: 3 }, 'seed changed from 0 to 3'],
    [{}, { timeout: 5 }, 'timeout changed from 600 to 5'],
    [{}, { mock: true }, 'it was live, and is now mock'],
    [{}, { shard: { index: 1, count: 2 } }, '--shard changed'],
  ])('names the difference: %j %j', (definition, settings, message) => {
    expect(() => resume(planOf(), planOf(definition, settings))).toThrow(message)
  })

  test("sees a change in an arm's declared file", () => {
    const folder = scratchFolder({ 'prompt.md': 'one' })
    const withFile = () => planOf({ arms: { A: { run: base.arms.A, files: [join(folder, 'prompt.md')] } } })
    const before = withFile()
    writeFiles(folder, { 'prompt.md': 'two' })
    expect(() => resume(before, withFile())).toThrow('arm A: file 1 (prompt.md) changed')
  })

  test('more repeats or tasks extend the run, which is labelled', () => {
    expect(resume(planOf(), planOf())[0].extended).toBeUndefined()
    expect(resume(planOf(), planOf({}, { repeats: 2 }))[0].extended).toBe(true)
    expect(resume(planOf(), planOf({ tasks: tasksOf(5) }))[0].extended).toBe(true)
  })
})

test('an estimate is unavailable, not zero, without a size or a price', () => {
  const estimate = (definition, prices?) => {
    const plan = planOf(definition)
    return estimateCost([plan], blocksOf(plan), settingsSchema.parse({ prices }))
  }
  expect(estimate({ tokensPerTrial: 1e6 }, { m: { input: 2, output: 2 } })).toMatchObject({
    trials: 8,
    tokens: 8e6,
    costUsd: 16,
  })
  expect(estimate({ tokensPerTrial: 1e6 })).toMatchObject({ tokens: 8e6, costUsd: null })
  expect(estimate({ tokensPerTrial: 0, arms: { A: { run: () => 0, external: true } } }).costUsd).toBeNull()
  expect(estimate({})).toMatchObject({ tokens: null, costUsd: null })
})

test('a budget in dollars needs the price of every model, the judge too', () => {
  const prices = { m: { input: 1, output: 1 } }
  expect(() => requirePrices([planOf()], settingsSchema.parse({ budgetUsd: 1 }))).toThrow('the price of m is unknown')
  expect(() =>
    requirePrices([planOf()], settingsSchema.parse({ budgetUsd: 1, prices, options: { judgeModel: 'j' } })),
  ).toThrow('price of j')
})

test('a run that stored a secret among its conditions still resumes', ({ onTestFinished }) => {
  const key = 'sk-0123456789abcdefghijklmnop'
  vi.stubEnv('JUDGE_API_KEY', key)
  onTestFinished(() => void vi.unstubAllEnvs())
  const plan = planOf({ conditions: { judge: key } })
  const stored = { ...plan, conditions: { ...plan.conditions, judge: key } }
  expect(JSON.stringify(continuePlans({ plans: [stored], records: [] }, [plan], 'results'))).not.toContain(key)
})
