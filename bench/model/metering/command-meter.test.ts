import { expect, onTestFinished, test } from 'vitest'
import { errorAnswer, greeting, idleMeter, inTurn } from '../../testing/stub-model.js'
import { startStub } from '../../testing/stub-server.js'
import { connectModel } from '../connect.js'
import { mockModel } from '../mock.js'

/** A dollar for each token that is read. */
const prices = { stub: { input: 1e6, output: 0 } }
const completion = (usage) => ({ body: { choices: [{ message: { content: 'ok' } }], usage } })
const oneDollar = completion({ prompt_tokens: 1, completion_tokens: 1 })

async function metered(flags, answer, concurrency = 1) {
  const { env, requests, close } = await startStub(inTurn(answer))
  onTestFinished(close)
  const meter = idleMeter(flags, { prices })
  const model = meter.metered(connectModel({ mock: false, model: 'stub', env, ...(await meter.config()) }), concurrency)
  return { meter, model, requests }
}

test('calls that wait for their turn do not start once the budget is spent', async () => {
  const { meter, model, requests } = await metered({ budgetUsd: 3 }, oneDollar)
  const calls = await Promise.allSettled(Array.from({ length: 20 }, () => model.chat(greeting)))
  expect(calls.filter(({ status }) => status === 'fulfilled')).toHaveLength(3)
  expect(requests).toHaveLength(3)
  expect(meter.bill).toEqual({ calls: 3, tokens: 6, costUsd: 3 })
})

test('a failed attempt that may be billed counts, and is not tried again past the budget', async () => {
  const { model, requests } = await metered({ budgetUsd: 1 }, { body: '{"choices":' })
  await expect(model.chat(greeting)).rejects.toThrow('the budget of $1 is spent')
  expect(requests).toHaveLength(1)
})

test('a reply without usage counts by an estimate, and the bill stays unavailable', async () => {
  const { meter, model } = await metered({ budgetUsd: 1 }, completion(undefined))
  await model.chat(greeting)
  await expect(model.chat(greeting)).rejects.toThrow('the budget of $1 is spent')
  expect(meter.bill).toEqual({ calls: 1, tokens: null, costUsd: null })
})

test('after a dead key, no call is sent', async () => {
  const { model, requests } = await metered({}, errorAnswer(401, { message: 'No.' }))
  await Promise.allSettled([model.chat(greeting), model.chat(greeting)])
  expect(requests).toHaveLength(1)
})

test('over $25 takes --yes or a budget', async () => {
  const approve = async (flags, prompt) => (await metered(flags, oneDollar)).model.approve({ prompt, completion: 0 })
  await expect(approve({}, 26)).rejects.toThrow('The estimated cost, $26.00, is over $25. Add --yes')
  await Promise.all([approve({}, 25), approve({ yes: true }, 26), approve({ budgetUsd: 1 }, 26)])
})

test('a budget is refused for a program that reports no usage, and ignored by the mock', async () => {
  const meter = idleMeter({ budgetUsd: 1 })
  expect(() => meter.metered({ ...mockModel(), name: 'ask', mock: false })).toThrow('`ask` does not report')
  const mock = meter.metered(mockModel())
  await mock.chat(greeting)
  await expect(mock.chat(greeting)).resolves.toMatchObject({ model: 'mock' })
})
