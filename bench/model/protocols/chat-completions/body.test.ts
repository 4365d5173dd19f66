import { expect, test } from 'vitest'
import { errorAnswer, greeting, inTurn, stubbedModel } from '../../../testing/stub-model.js'
import { firstDialect } from './body.js'

test('sends only what was set, and records it', async () => {
  const { chat, requests } = await stubbedModel({}, { extraBody: { reasoning_effort: 'none', stream: true } })
  const plain = await chat({ ...greeting, tools: [], purpose: 'judge' })
  const tuned = await chat({ ...greeting, temperature: 0, seed: 0, model: 'other', extraBody: { top_k: 1 } })
  expect(requests[0].path).toBe('/v1/chat/completions')
  expect(requests[0].headers.authorization).toBeUndefined()
  expect(requests[0].body).toEqual({ model: 'stub', reasoning_effort: 'none', ...greeting })
  expect(plain.sent).toEqual({ model: 'stub', reasoning_effort: 'none' })
  expect(tuned.sent).toEqual({ model: 'other', reasoning_effort: 'none', top_k: 1, temperature: 0, seed: 0 })
  expect(requests[1].body).toEqual({ ...tuned.sent, ...greeting })
})

test('the token limit goes in the field that the endpoint heeds', () => {
  const fieldAt = (url) => firstDialect(new URL(url)).tokenField
  expect(fieldAt('https://api.openai.com/v1')).toBe('max_completion_tokens')
  expect(fieldAt('https://api.deepseek.com')).toBe('max_tokens')
  expect(fieldAt('http://localhost:11434/v1')).toBe('max_tokens')
})

const wrongField = errorAnswer(400, { message: "Unsupported 'max_tokens'. Use 'max_completion_tokens' instead." })

test('swaps the token field on a 400 that names it, and remembers', async () => {
  const reply = (body) => ('max_tokens' in body ? wrongField : 'ok')
  const { chat, requests } = await stubbedModel({ reply }, { maxTokens: 9 })
  const replies = [...(await Promise.all([chat(greeting), chat(greeting)])), await chat(greeting)]
  expect(replies.map(({ sent }) => sent.max_completion_tokens)).toEqual([9, 9, 9])
  expect(requests).toHaveLength(5)
})

test('swaps only once', async () => {
  const { chat, requests } = await stubbedModel(inTurn(wrongField), { maxTokens: 9 })
  await expect(chat(greeting)).rejects.toMatchObject({ kind: 'provider' })
  expect(requests).toHaveLength(2)
})

test('falls back from json_schema to json_object to text, and remembers', async () => {
  const reply = (body) => (body.response_format ? errorAnswer(400, { message: 'Unavailable now' }) : '{}')
  const { chat, requests } = await stubbedModel({ reply })
  const request = { ...greeting, responseSchema: { name: 'any', schema: { type: 'object' } } }
  await chat(request)
  await chat(request)
  expect(requests.map(({ body }) => body.response_format?.type)).toEqual([
    'json_schema',
    'json_object',
    undefined,
    undefined,
  ])
})

test('a temperature that the user set is never dropped in silence', async () => {
  const { chat } = await stubbedModel(inTurn(errorAnswer(400, { message: "Unsupported: 'temperature'." })))
  await expect(chat({ ...greeting, temperature: 0 })).rejects.toThrow('Leave the temperature unset')
})
