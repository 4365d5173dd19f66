import { createRequire } from 'node:module'
import { expect, test } from 'vitest'
import { priceOf } from './index.js'

const { calcPrice } = createRequire(import.meta.url)('@pydantic/genai-prices')

const usage = { prompt: 300_000, completion: 2000, cached: 100_000 }
const tokens = { input_tokens: 300_000, output_tokens: 2000, cache_read_tokens: 100_000 }

test.each(['gpt-4o', 'gpt-4', 'o3', 'claude-sonnet-4-5', 'gemini-2.5-pro'])('%s costs what the table says', (model) => {
  expect(priceOf(model, usage)).toBeCloseTo(calcPrice(tokens, model).total_price, 12)
})

test('the host decides the price, and a provider may stand before the name', () => {
  const groq = { url: 'https://api.groq.com/openai/v1/chat/completions' }
  expect(priceOf('llama-3.1-8b-instant', usage, undefined, groq)).toBeGreaterThan(0)
  expect(priceOf('llama-3.1-8b-instant', usage)).toBeNull()
  expect(priceOf('openai/gpt-4o', usage)).toBe(priceOf('gpt-4o', usage))
})

test('a sum of many calls is not priced as one long prompt', () => {
  const one = priceOf('gemini-2.5-pro', { prompt: 3000, completion: 20, cached: 1000 })
  expect(priceOf('gemini-2.5-pro', usage, undefined, { summed: true })).toBeCloseTo(100 * one, 12)
})

test("the user's rates hold for their model alone", () => {
  const prices = { mine: { input: 10, output: 100, cached: 1 }, free: { input: 0, output: 0 } }
  expect(['mine', 'free', 'constructor'].map((model) => priceOf(model, usage, prices))).toEqual([2.3, 0, null])
})
