import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import { greeting } from '../../testing/stub-model.js'
import { startProvider, STUB_BILL } from '../../testing/stub-provider.js'
import { askJson, chatReplySchema, connectModel, priceOf, requireBackend } from '../index.js'
import { anthropicMessages } from './anthropic-messages/protocol.js'
import { chatCompletions } from './chat-completions/protocol.js'
import { gemini } from './gemini/protocol.js'
import { responses } from './responses/protocol.js'

const tools = [{ name: 'shell', description: 'Runs it', parameters: { type: 'object' } }]
const KEYS = { OPENAI_API_KEY: 'sk-openai-0123', ANTHROPIC_API_KEY: 'sk-ant-0123', GEMINI_API_KEY: 'gem-0123' }

async function rig(script, options = {}) {
  const provider = await startProvider(script)
  onTestFinished(provider.close)
  return { ...provider, chat: connectModel({ mock: false, env: { ...provider.env, ...KEYS }, ...options }).chat }
}

test.each([
  ['gpt-4o', {}, 'https://api.openai.com/v1/chat/completions'],
  ['openai/gpt-5', {}, 'https://api.openai.com/v1/responses'],
  ['claude-x', {}, 'https://api.anthropic.com/v1/messages'],
  ['anthropic/x', { ANTHROPIC_BASE_URL: 'http://h/v1/' }, 'http://h/v1/messages'],
  ['gemini-x', {}, 'https://generativelanguage.googleapis.com/v1beta/models/gemini-x:generateContent'],
  ['claude-x', { OPENAI_BASE_URL: 'http://h/v1' }, 'http://h/v1/chat/completions'],
  ['anthropic/x', { OPENAI_BASE_URL: 'http://h', ANTHROPIC_BASE_URL: 'http://a' }, 'http://h/chat/completions'],
  ['direct:anthropic/x', { OPENAI_BASE_URL: 'http://h', ANTHROPIC_BASE_URL: 'http://a' }, 'http://a/v1/messages'],
  ['m', { OPENAI_BASE_URL: 'http://h/v1/responses' }, 'http://h/v1/responses'],
])('%s with %j goes to %s', (model, env, href) => {
  expect(requireBackend({ ...KEYS, ...env }, { model }).url.href).toBe(href)
})

test("a model whose provider has no key is refused, and never gets another's", () => {
  expect(() => requireBackend({ OPENAI_API_KEY: 'k' }, { model: 'claude-x' })).toThrow(/claude-x.*ANTHROPIC_API_KEY/)
})

test.each([
  ['direct:anthropic/claude-sonnet-4-5', 'https://api.anthropic.com/v1/messages'],
  ['gemini/gemini-2.5-pro', 'https://generativelanguage.googleapis.com/v1beta/models/m'],
  ['openai/gpt-5', 'https://api.openai.com/v1/responses'],
])('%s has the price of its bare name', (model, url) => {
  const usage = { prompt: 1000, completion: 100 }
  const bare = priceOf(model.split('/')[1], usage)
  expect([bare > 0, priceOf(model, usage), priceOf(model, usage, {}, { url })]).toEqual([true, bare, bare])
})

test.each([
  ['direct:openai/m', 'responses', 'authorization', 'Bearer sk-openai-0123'],
  ['direct:anthropic/m', 'anthropic-messages', 'x-api-key', 'sk-ant-0123'],
  ['direct:gemini/m', 'gemini', 'x-goog-api-key', 'gem-0123'],
])('%s runs a tool loop with its own key alone, and outlasts an outage', async (model, protocol, header, key) => {
  const toolCalls = ['a', 'b'].map((line) => ({ name: 'shell', arguments: { line } }))
  const answers = [{ error: { status: 529, message: 'Overloaded' } }, { toolCalls }, { text: 'Done' }]
  const { chat, requests } = await rig((_, index) => answers[index], { prices: { m: { input: 1, output: 2 } } })
  const messages = [{ role: 'system', content: 'Rules' }, ...greeting.messages]
  const first = await chat({ model, messages, tools })
  expect(first).toMatchObject({ toolCalls, finishReason: 'tool_calls', costUsd: 0.0011 })
  expect(first.usage).toMatchObject({ prompt: STUB_BILL.prompt, completion: STUB_BILL.completion, cached: 300 })
  const results = first.toolCalls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'out' }))
  expect((await chat({ model, messages: [...messages, first.message, ...results], tools })).text).toBe('Done')
  expect(requests[2]).toMatchObject({ protocol, model: 'm', tools, headers: { [header]: key } })
  expect(requests[2].messages.map(({ role }) => role)).toEqual(['system', 'user', 'tool', 'tool'])
  expect(JSON.stringify(requests[2].headers).match(/-0123/g)).toHaveLength(1)
})

test.each(['openai', 'anthropic', 'gemini'])('%s is asked for a schema, and then for less', async (name) => {
  const refusal = { error: { status: 400, message: 'Unknown field' } }
  const { chat, requests } = await rig((_, index) => (index === 0 ? refusal : { text: '{"n":1}' }))
  const request = { ...greeting, model: `direct:${name}/m` }
  expect(await askJson(chat, request, z.object({ n: z.number() }))).toEqual({ n: 1 })
  expect(requests.map(({ json }) => json.includes('"additionalProperties":false'))).toEqual([true, false])
})

test('a model that takes tools only on Responses is moved there, once', async () => {
  const message = 'Function tools are not supported in /v1/chat/completions. Please use /v1/responses instead.'
  const { chat, requests } = await rig(
    ({ protocol }) => (protocol === 'responses' ? {} : { error: { status: 400, message } }),
    { extraBody: { reasoning_effort: 'high' } },
  )
  await chat({ ...greeting, tools })
  expect((await chat({ ...greeting, tools })).sent).toEqual({ model: 'gpt-4o', reasoning: { effort: 'high' } })
  expect(requests.map(({ protocol }) => protocol)).toEqual(['chat-completions', 'responses', 'responses'])
})

test("Anthropic's output limit is lowered to the one that it names", async () => {
  const error = { status: 400, message: 'max_tokens: 32000 > 8192, which is the maximum' }
  const { chat } = await rig((_, index) => (index === 0 ? { error } : {}))
  expect((await chat({ ...greeting, model: 'direct:anthropic/m' })).sent.max_tokens).toBe(8192)
})

const call = { type: 'function_call', id: 'fc', call_id: 'c', name: 'shell', arguments: '{}' }
const use = { type: 'tool_use', id: 'c', name: 'shell', input: {} }

test.each([
  [responses, (output) => ({ output }), [{ type: 'reasoning', id: 'r', encrypted_content: 'SIGNED' }, call]],
  [anthropicMessages, (content) => ({ content }), [{ type: 'thinking', thinking: 'Hm', signature: 'SIGNED' }, use]],
  [
    gemini,
    (parts) => ({ candidates: [{ content: { parts } }] }),
    [{ functionCall: { name: 'shell', args: {} }, thoughtSignature: 'SIGNED' }],
  ],
])('$name hands saved reasoning back, but not after an edit or to another format', (protocol, body, items) => {
  const message = chatReplySchema.shape.message.parse(
    JSON.parse(JSON.stringify(protocol.decode(body(items), 1).message)),
  )
  const encode = (to, said) => to.encode({ messages: [said] }, to.firstDialect(new URL('http://h'))).json
  const { input, messages, contents } = JSON.parse(encode(protocol, message))
  expect(input ?? messages?.[0].content ?? contents[0].parts).toEqual(items)
  expect(encode(protocol, { ...message, tool_calls: undefined })).not.toMatch(/SIGNED|shell/)
  for (const other of [chatCompletions, responses, anthropicMessages, gemini].filter((each) => each !== protocol))
    expect(encode(other, message)).toMatch(/^(?!.*SIGNED).*shell/)
})
