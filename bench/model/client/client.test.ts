import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { failures } from '../../testing/stub-answers.js'
import { errorAnswer, greeting, inTurn, stubbedModel } from '../../testing/stub-model.js'
import { startStub } from '../../testing/stub-server.js'
import { connectModel, ContextOverflow } from '../index.js'
import * as retry from './retry.js'

// retry.test.ts checks how long a back-off is. Here only a wait that the provider asks for is waited in full.
beforeAll(() => {
  const { retryDelayMs } = retry
  vi.spyOn(retry, 'retryDelayMs').mockImplementation((met, ...rest) => {
    const delayMs = retryDelayMs(met, ...rest)
    return delayMs && (met.at(-1).retryAfterMs ? delayMs : delayMs / 20)
  })
})
afterAll(() => void vi.restoreAllMocks())

describe('failures that pass', () => {
  test.each([
    ...[408, 409, 429, 500, 503, 529].map((status) => [status, errorAnswer(status, { message: 'Later' }), 0]),
    ['an error in a 200', failures['error-in-200'], 0],
    ['an error in a choice', { body: { choices: [{ message: { content: 'Ha' }, finish_reason: 'error' }] } }, 0],
    ['an error in an array', failures['error-array'], 0],
    ['a reset', failures.reset, 1],
    ['a reset within the body', { body: '{"cho', end: 'reset' }, 1],
    ['broken JSON', failures['broken-json'], 1],
    ['no choices', { body: { choices: [] } }, 1],
  ])('%s is tried again', async (_name, failure, billed) => {
    const { chat, requests } = await stubbedModel(inTurn(failure, 'Hi'))
    const waits = []
    const waste = []
    const reply = await chat(greeting, { onWait: (...wait) => waits.push(wait), onWaste: (spent) => waste.push(spent) })
    expect(reply.text).toBe('Hi')
    expect(requests).toHaveLength(2)
    expect(waits.map(([waiting]) => waiting)).toEqual([true, false])
    expect(reply.waitedMs).toBeGreaterThan(waits[0][1])
    expect(waste).toEqual(billed ? [{ usage: { prompt: 2, completion: 0 }, costUsd: 2e-6 }] : [])
  })

  test('a call that succeeds at once has not waited', async () => {
    const { chat } = await stubbedModel({})
    expect((await chat(greeting, { onWait: () => expect.unreachable() })).waitedMs).toBe(0)
  })

  test.each([
    [{ 'retry-after-ms': '60', 'retry-after': '3600' }, 55],
    [{ 'retry-after': '0.2' }, 195],
    [{ 'retry-after': 'Thu, 01 Jan 2015 00:00:00 GMT' }, 0],
  ])('waits as %j asks', async (headers, atLeast) => {
    const { chat } = await stubbedModel(inTurn(errorAnswer(429, {}, headers), 'Hi'))
    expect((await chat(greeting)).waitedMs).toBeGreaterThan(atLeast)
  })

  test('does not wait for an hour', async () => {
    const later = new Date(Date.now() + 3_600_000).toUTCString()
    const { chat } = await stubbedModel(inTurn(errorAnswer(429, {}, { 'retry-after': later })))
    await expect(chat(greeting)).rejects.toThrow('It asks to wait 60 minutes')
  })

  test('a request that stays stalled, before or within its body, is a fault of its own kind', async () => {
    const { chat } = await stubbedModel(inTurn({ body: '{', end: 'stall' }, failures.stall), { requestTimeout: 0.03 })
    await expect(chat(greeting)).rejects.toMatchObject({ kind: 'stalled', message: expect.stringContaining('0.03 s') })
  })

  test('a server that is not there is named, with the cure', async () => {
    const { env, close } = await startStub()
    await close()
    await expect(connectModel({ mock: false, env }).chat(greeting)).rejects.toThrow(/ECONNREFUSED.*OPENAI_BASE_URL/)
  })

  test('a server that speaks no TLS at an https address is named, with the cure', async () => {
    const { env, close } = await startStub()
    onTestFinished(close)
    const OPENAI_BASE_URL = env.OPENAI_BASE_URL.replace('http:', 'https:')
    await expect(connectModel({ mock: false, env: { OPENAI_BASE_URL } }).chat(greeting)).rejects.toThrow(
      'Check http or https',
    )
  })

  test('every conversation gets through a stub that fails 30% of calls and has every quirk', async () => {
    const reply = ({ messages }) =>
      messages[2]?.content ?? { toolCalls: [{ name: 'look', arguments: { at: messages[0].content } }] }
    const misbehave = { rate: 0.3, seed: 3, failures: Object.keys(failures).filter((name) => name !== 'stall') }
    const { chat, requests } = await stubbedModel({ reply, misbehave }, { maxTokens: 50 })
    const converse = async (content) => {
      const asked = { role: 'user', content }
      const { message, toolCalls } = await chat({ messages: [asked] })
      const result = { role: 'tool', tool_call_id: toolCalls[0].id, content: toolCalls[0].arguments.at }
      return (await chat({ messages: [asked, message, result] })).text
    }
    const topics = Array.from({ length: 40 }, (_, index) => `topic ${index}`)
    expect(await Promise.all(topics.map(converse))).toEqual(topics)
    expect(requests.length).toBeGreaterThan(130)
  })
})

describe('failures that are final', () => {
  test.each([
    [errorAnswer(401, { message: 'Who?' }), 'auth', 'Check OPENAI_API_KEY'],
    [{ status: 400, body: [{ error: { code: 400, message: 'API key not valid.' } }] }, 'auth', 'API key not valid'],
    [errorAnswer(402, { message: 'Pay' }), 'quota', 'Pay'],
    [errorAnswer(429, { type: 'insufficient_quota', message: 'Out' }), 'quota', 'Out'],
    [errorAnswer(429, { code: 'insufficient_quota', message: 'Out' }), 'quota', 'Out'],
    [errorAnswer(200, { code: 402, message: 'Pay' }), 'quota', 'Pay'],
    [errorAnswer(403, { message: 'Flagged' }), 'provider', 'Flagged'],
    [{ status: 404, body: '<h1>Not found</h1>' }, 'provider', 'usually ends in /v1'],
    [errorAnswer(500, { message: 'tools param requires --jinja flag' }), 'provider', 'Start llama.cpp with --jinja'],
    [{ status: 400, body: { message: '"auto" requires --enable-auto-tool-choice' } }, 'provider', 'Start vLLM with'],
    [errorAnswer(400, { message: 'Tools do not work with reasoning_effort.' }), 'provider', 'extraBody'],
  ])('%j is a %s fault at once', async (answer, kind, words) => {
    const { chat, requests } = await stubbedModel(inTurn(answer))
    await expect(chat(greeting)).rejects.toMatchObject({ name: 'Fault', kind, message: expect.stringContaining(words) })
    expect(requests).toHaveLength(1)
  })

  test.each([
    errorAnswer(400, { code: 'context_length_exceeded', message: 'Too much' }),
    errorAnswer(500, { type: 'exceed_context_size_error', message: 'Too much' }),
    errorAnswer(400, { message: 'prompt is too long: 9 > 8' }),
    errorAnswer(200, { message: "This model's maximum context length is 8 tokens" }),
    { status: 400, body: { error: 'prompt is too long' } },
  ])('%j is an overflow, never tried again', async (answer) => {
    const { chat, requests } = await stubbedModel(inTurn(answer))
    await expect(chat({ ...greeting, responseSchema: { name: 'a', schema: {} } })).rejects.toThrow(ContextOverflow)
    expect(requests).toHaveLength(1)
  })
})

test.each([
  ['in flight', failures.stall, 'arrival'],
  ['in back-off', errorAnswer(429, {}, { 'retry-after': '200' }), 'wait'],
])("an abort %s ends the call with the signal's reason", async (_where, answer, when) => {
  const controller = new AbortController()
  const reason = new Error('Stop')
  const abortAt = (moment) => (moment === when ? controller.abort(reason) : undefined)
  const { chat } = await stubbedModel({ reply: () => abortAt('arrival') ?? answer })
  await expect(chat(greeting, { signal: controller.signal, onWait: () => abortAt('wait') })).rejects.toBe(reason)
})

test('calls share what a 429 taught, so that few more meet one', async () => {
  let open = 0
  const reply = async () => {
    if (open >= 4) return errorAnswer(429, { message: 'Too many at once' })
    open++
    await new Promise((resolve) => setTimeout(resolve, 5))
    open--
    return 'ok'
  }
  const { chat, requests } = await stubbedModel({ reply }, { concurrency: 16 })
  await Promise.all(Array.from({ length: 120 }, () => chat(greeting)))
  expect(requests.length).toBeLessThan(180)
})
