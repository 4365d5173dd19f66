import { expect, test } from 'vitest'
import { InputError } from '../files/errors.js'
import { greeting } from '../testing/stub-model.js'
import { chatReplySchema, connectModel, defaultModelName, mockForced, requireBackend } from './index.js'

test.each([
  [{}, /OPENAI_API_KEY.*OPENAI_BASE_URL.*--mock/],
  [{ OPENAI_API_KEY: ' ', OPENAI_BASE_URL: '', MOCK_BACKEND: '1' }, /No model is set up/],
  [{ OPENAI_BASE_URL: 'localhost:8080/v1' }, /must be an http/],
  [{ OPENAI_API_KEY: 'sk-…' }, /outside ASCII/],
  [{ OPENAI_API_KEY: 'k', INTENTBENCH_REQUEST_TIMEOUT: '2m' }, /"2m".*seconds/],
])('a live model with %j is refused', (env, message) => {
  expect(() => connectModel({ mock: false, env })).toThrow(InputError)
  expect(() => connectModel({ mock: false, env })).toThrow(message)
})

test.each([
  [undefined, 'https://api.openai.com/v1/chat/completions'],
  ['http://h/v1/ ', 'http://h/v1/chat/completions'],
  ['http://h', 'http://h/chat/completions'],
  ['http://h/v1/chat/completions', 'http://h/v1/chat/completions'],
  ['https://h/deployments/d?api-version=1', 'https://h/deployments/d/chat/completions?api-version=1'],
])('the base URL %s leads to %s', (baseUrl, href) => {
  expect(requireBackend({ OPENAI_API_KEY: 'k', OPENAI_BASE_URL: baseUrl }).url.href).toBe(href)
})

test('an exact URL stays as it is, and a login in it becomes a header', () => {
  const { url, headers, secrets } = requireBackend({}, { baseUrl: 'http://me:p%40ss@h/complete', exactUrl: true })
  expect([url.href, headers.authorization]).toEqual(['http://h/complete', `Basic ${btoa('me:p@ss')}`])
  expect(secrets).toContain('p@ss')
})

test('the environment names the model and can force the mock', () => {
  expect([{}, { OPENAI_MODEL: 'm' }].map(defaultModelName)).toEqual(['gpt-4o', 'm'])
  expect(['1', 'true', '0', '', undefined].filter((MOCK_BACKEND) => mockForced({ MOCK_BACKEND }))).toEqual([
    '1',
    'true',
  ])
})

test('the mock needs no endpoint, repeats itself, estimates its tokens and has no price', async () => {
  const { chat } = connectModel({ mock: true, env: {} })
  const reply = await chat(greeting)
  expect(reply).toMatchObject({ text: 'MOCK reply to: Hello', usage: { prompt: 2, completion: 5 }, costUsd: null })
  expect(await chat(greeting)).toEqual(chatReplySchema.parse(reply))
})

test("a script's tool calls come as a provider's would", async () => {
  const script = () => ({ toolCalls: [{ name: 'done', arguments: { why: 'easy' } }] })
  const { toolCalls, message } = await connectModel({ mock: true, script }).chat(greeting)
  expect(toolCalls).toEqual([{ id: 'call_1_0', name: 'done', arguments: { why: 'easy' } }])
  expect(message.tool_calls[0]).toMatchObject({ id: 'call_1_0', function: { arguments: '{"why":"easy"}' } })
})
