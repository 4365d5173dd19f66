import { expect, onTestFinished, test } from 'vitest'
import { startStub } from '../testing/stub-server.js'
import { connectModel, InvalidOutput, priceOf } from './index.js'

const completion = (more = {}, reason = 'stop') => ({
  body: {
    choices: [{ message: { content: 'ok' }, finish_reason: reason }],
    usage: { prompt_tokens: 1000, completion_tokens: 0 },
    ...more,
  },
})
const refusal = (status, message) => ({ status, body: { error: { message } } })

async function ask(reply, request = {}) {
  const stub = await startStub({ reply })
  onTestFinished(stub.close)
  return connectModel({ mock: false, env: stub.env, model: 'gpt-4o' }).chat({
    messages: [{ role: 'user', content: 'Hi' }],
    ...request,
  })
}

test("cache writes cost the table's rate, and more when kept for an hour", () => {
  const usage = { prompt: 100_000, completion: 0, cacheWrite: 100_000 }
  expect(priceOf('claude-sonnet-4-5', usage)).toBeCloseTo(0.375, 9)
  expect(priceOf('claude-sonnet-4-5', { ...usage, cacheWriteHour: 100_000 })).toBeCloseTo(0.6, 9)
  expect(priceOf('gpt-4o', usage)).toBeCloseTo(0.25, 9)
})

test("with the user's own key at OpenRouter, the provider's charge is part of the cost", async () => {
  const usage = {
    prompt_tokens: 9,
    completion_tokens: 1,
    cost: 0,
    is_byok: true,
    cost_details: { upstream_inference_cost: 0.5 },
  }
  expect((await ask(() => completion({ usage }))).costUsd).toBe(0.5)
})

test('a deployment is priced as the model that its reply names', async () => {
  expect((await ask(() => completion({ model: 'gpt-4o' }), { model: 'our-deployment' })).costUsd).toBeCloseTo(0.0025, 9)
})

test('a seed that the endpoint refuses is left out, and not recorded as sent', async () => {
  const reply = await ask((body) => ('seed' in body ? refusal(400, 'Unknown name "seed"') : completion()), { seed: 1 })
  expect(reply.sent).toEqual({ model: 'gpt-4o' })
})

test("a content filter is the provider's doing, and a broken tool call the model's", async () => {
  await expect(ask(() => completion({}, 'content_filter'))).rejects.toMatchObject({ kind: 'provider' })
  await expect(ask(() => refusal(500, 'error parsing tool call'))).rejects.toThrow(InvalidOutput)
})
