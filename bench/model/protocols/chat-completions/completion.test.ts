import { expect, test } from 'vitest'
import { greeting, inTurn, stubbedModel } from '../../../testing/stub-model.js'

const completion = (message, more = {}) => ({ body: { choices: [{ message, finish_reason: 'stop' }], ...more } })

async function replyTo(answer, options) {
  return (await stubbedModel(inTurn(answer), options)).chat(greeting)
}

test('null content with a refusal is empty text, and stays fit for a history', async () => {
  const reply = await replyTo(completion({ role: 'assistant', content: null, refusal: 'No.', tool_calls: [] }))
  expect(reply).toMatchObject({ text: '', refusal: 'No.', toolCalls: [] })
  expect(reply.message).toEqual({ role: 'assistant', content: 'No.', refusal: 'No.' })
})

test('content in parts is joined without the thinking', async () => {
  const content = [
    { type: 'thinking', thinking: [] },
    { type: 'text', text: 'Hi' },
  ]
  expect((await replyTo(completion({ content }))).text).toBe('Hi')
})

test('tool calls count whatever the finish reason, get ids of their own, and keep valid JSON in the history', async () => {
  const tool_calls = [
    { id: '', function: { name: 'a', arguments: { path: 'x' } } },
    { id: 'same', function: { name: 'b', arguments: '{"path": "y' } },
    { id: 'same', function: { name: 'c', arguments: '' } },
    { function: { name: 'd', arguments: '[1]' } },
  ]
  const { toolCalls, message } = await replyTo(completion({ content: null, tool_calls }))
  expect(toolCalls).toEqual([
    { id: 'call_1_0', name: 'a', arguments: { path: 'x' } },
    { id: 'same', name: 'b', arguments: {}, problem: 'The arguments are not valid JSON: {"path": "y' },
    { id: 'call_1_2', name: 'c', arguments: {} },
    { id: 'call_1_3', name: 'd', arguments: {}, problem: 'The arguments must be a JSON object: [1]' },
  ])
  expect(message.tool_calls.map((call) => call.id)).toEqual(toolCalls.map((call) => call.id))
  expect(message.tool_calls.map((call) => call.function.arguments)).toEqual(['{"path":"x"}', '{}', '{}', '{}'])
})

test('reasoning fields go back as they came', async () => {
  const call = { id: '1', type: 'function', function: { name: 'a', arguments: '{}' }, extra_content: { sign: 's' } }
  const said = { role: 'assistant', content: null, reasoning_content: 'r', reasoning_details: [{}], tool_calls: [call] }
  const { chat, requests } = await stubbedModel(inTurn(completion(said)))
  await chat({ messages: [...greeting.messages, (await chat(greeting)).message] })
  expect(requests[1].body.messages[1]).toEqual(said)
})

const counts = { prompt_tokens: 100, completion_tokens: 20 }

test.each([
  [undefined, null],
  [{ prompt_tokens: 0, completion_tokens: 0 }, null],
  [{ prompt_tokens: 5 }, null],
  [
    { ...counts, prompt_tokens_details: { cached_tokens: 60 }, completion_tokens_details: { reasoning_tokens: 15 } },
    { prompt: 100, completion: 20, cached: 60, reasoning: 15 },
  ],
  [
    { ...counts, prompt_cache_hit_tokens: 64, prompt_tokens_details: null },
    { prompt: 100, completion: 20, cached: 64 },
  ],
  [
    { ...counts, total_tokens: 150 },
    { prompt: 100, completion: 50 },
  ],
])('usage %j reads as %j', async (usage, expected) => {
  const reply = await replyTo(completion({ content: 'Hi' }, { usage }))
  expect(reply.usage).toEqual(expected)
  expect(reply.costUsd === null).toBe(expected === null)
})

test("a price is the user's, else the provider's, else the table's, else unavailable", async () => {
  const costOf = async (model, usage, more) =>
    (await replyTo(completion({ content: 'Hi' }, { usage, ...more }), { model })).costUsd
  expect(await costOf('stub', { ...counts, cost: 7 })).toBe(140e-6)
  expect(await costOf('gpt-4o', { ...counts, cost: 7 })).toBe(7)
  expect(await costOf('gpt-4o', counts)).toBe(450e-6)
  expect(await costOf('my-local-model', counts)).toBeNull()
})

test.each([
  ['Ollama', 'fp_ollama', null],
  ['llama.cpp', 'b9222-5a1c3f0', null],
  ['a provider', 'fp_44709d6fcb', 450e-6],
])('a listed model that %s serves, with the fingerprint %s, costs %s', async (_, system_fingerprint, costUsd) => {
  const answer = completion({ content: 'Hi' }, { usage: counts, system_fingerprint })
  expect((await replyTo(answer, { model: 'gpt-4o' })).costUsd).toBe(costUsd)
})

test('blank lines and a byte order mark before the body are passed over', async () => {
  const body = `\uFEFF\n\n\n${JSON.stringify(completion({ content: 'Hi' }).body)}`
  expect((await replyTo({ body })).text).toBe('Hi')
})
