import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { Fault } from '../../files/errors.js'
import { scratchFolder } from '../../testing/scratch.js'
import { startStub } from '../../testing/stub-server.js'
import { Budget } from '../plan/budget.js'
import { cellKey } from '../record.js'
import { blocksOf, cellsOf } from '../plan/schedule.js'
import { Session } from './session.js'
import { settingsSchema } from '../define/settings.js'
import { defineSuite } from '../define/suite.js'

afterEach(() => void vi.unstubAllEnvs())

const ask = async (trial, content = 'hello', more = {}) =>
  (await trial.chat({ messages: [{ role: 'user', content }], ...more })).text
const tasksOf = (count) => Array.from({ length: count }, (_, index) => ({ id: `t${index}` }))

/** Runs every trial at once, as vitest would with no limit on concurrency. */
async function run(definition, given = {}, onSession = (_session) => undefined) {
  const settings = settingsSchema.parse({ model: 'm', ...given })
  const suite = defineSuite(
    'suite',
    { tasks: tasksOf(1), arms: { A: (_, trial) => ask(trial) }, score: () => ({ passed: true }), ...definition },
    settings,
  )
  const session = new Session(settings)
  onSession(session)
  const made = await Promise.all(
    blocksOf(suite.plan()).flatMap((block) => cellsOf(block).map((cell) => session.run(suite, block, cell))),
  )
  session.close()
  const records = made.filter((record) => record !== undefined)
  return { records, record: records[0], session }
}

async function serve(reply?) {
  const stub = await startStub({ reply })
  vi.stubEnv('OPENAI_BASE_URL', stub.url)
  vi.stubEnv('OPENAI_API_KEY', 'sk-dummy-key-0123456789')
  onTestFinished(stub.close)
  return stub
}

const fail = (error) => () => Promise.reject(error)
const httpError = (fields) => Object.assign(new Error('refused'), fields)
class APIConnectionError extends Error {}
const answer = (usage) => ({ body: { choices: [{ message: { role: 'assistant', content: 'ok' } }], usage } })

test("what prepare returns reaches its own trial's arm, mock and scorer", async () => {
  const { records } = await run(
    {
      tasks: tasksOf(2),
      prepare: async ({ id }) => ({ seen: [id] }),
      arms: { A: async (_task, trial, { seen }) => seen.push(await ask(trial)) },
      mock: (_request, _task, _trial, { seen }) => `mock of ${seen[0]}`,
      score: (_output, _task, _trial, context) => ({ passed: true, detail: context }),
    },
    { mock: true },
  )
  expect(records.map(({ detail }) => detail.seen)).toEqual([
    ['t0', 'mock of t0'],
    ['t1', 'mock of t1'],
  ])
})

describe('whose doing an outcome is', () => {
  test.each([
    ['a wrong result', { score: () => ({ passed: false, reason: 'no' }) }, { status: 'failed', reason: 'no' }],
    ['a throw in the arm', { arms: { A: fail(new Error('oops')) } }, { status: 'failed', reason: 'oops' }],
    [
      'a fault in the arm',
      { arms: { A: fail(new Fault('spawn', 'no such program')) } },
      { status: 'errored', fault: 'spawn' },
    ],
    ['a throw in the scorer', { score: fail(new Error('oops')) }, { status: 'errored', fault: 'scorer' }],
    ['a score that is none', { score: () => ({ passed: 'yes' }) }, { status: 'errored', fault: 'scorer' }],
    ['a throw in the set-up', { prepare: fail(new Error('oops')) }, { status: 'errored', fault: 'task' }],
    ['a declared skip', { skip: () => 'no python' }, { status: 'skipped', reason: 'no python' }],
    [
      'an arm that returns after its time limit',
      { timeout: 0.01, arms: { A: (_, { signal }) => sleep(60_000, 0, { signal }).catch(() => 'late') } },
      { status: 'failed', reason: expect.stringContaining('time limit') },
    ],
    [
      "work that is scored at a task's own time limit",
      {
        timeoutOf: () => 0.01,
        atTimeLimit: () => 'half done',
        arms: { A: (_, { signal }) => sleep(60_000, 0, { signal }) },
        score: (output, _, { signal }) => ({ passed: output === 'half done' && !signal.aborted }),
      },
      { status: 'passed', conditions: { timeout: 0.01 } },
    ],
    [
      'a fault that the arm names once it is stopped',
      {
        timeout: 0.01,
        arms: { A: (_, { signal }) => sleep(60_000, 0, { signal }).catch(fail(new Fault('provider', 'down'))) },
      },
      { status: 'errored', fault: 'provider' },
    ],
    [
      'an arm that never ends',
      { timeout: 0.01, arms: { A: () => new Promise(() => undefined) } },
      { status: 'failed' },
    ],
  ])('%s', async (_, definition, outcome) => {
    expect((await run(definition, { mock: true })).record).toMatchObject({ mock: true, ...outcome })
  })

  test.each([
    ['a rate limit', httpError({ status: 429 }), 'errored'],
    ['a refused key', httpError({ status: 401 }), 'errored'],
    ['an outage after retries', httpError({ lastError: httpError({ statusCode: 529 }) }), 'errored'],
    ['a lost connection, wrapped', new Error('step 2', { cause: new APIConnectionError() }), 'errored'],
    ['a bug', new TypeError('x is not a function'), 'failed'],
    ['a bad request', httpError({ status: 400 }), 'failed'],
    ["a command's exit code", httpError({ status: 1 }), 'failed'],
  ])("%s from an arm's own client", async (_, error, status) => {
    expect((await run({ arms: { A: fail(error) } }, { mock: true })).record.status).toBe(status)
  })

  test("a connection that an arm's own fetch loses is missing data", async () => {
    const server = createServer((request) => request.socket.destroy())
    onTestFinished(() => void server.close())
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const arms = { A: () => fetch(`http://127.0.0.1:${server.address().port}`) }
    expect((await run({ arms }, { mock: true })).record).toMatchObject({ status: 'errored', fault: 'provider' })
  })

  test('a provider fault is missing data even when the arm swallows it', async () => {
    await serve(() => ({ status: 404, body: { error: { message: 'no such model' } } }))
    const { record } = await run({ arms: { A: (_, trial) => ask(trial).catch(() => 'fallback') } })
    expect(record).toMatchObject({ status: 'errored', fault: 'provider' })
  })

  test('a judge that fails costs only its own metric', async () => {
    await serve(({ model }) => (model === 'judge' ? { status: 404, body: {} } : 'ok'))
    const score = async (_, __, trial) => ({
      passed: true,
      metrics: { judged: await ask(trial, 'x', { model: 'judge' }).catch(() => null) },
    })
    expect((await run({ score })).record).toMatchObject({ status: 'passed', metrics: { judged: null } })
  })

  test('a stall and the wait after it do not use up the time limit', async () => {
    await serve((_, index) => (index === 0 ? { end: 'stall' } : 'ok'))
    expect((await run({ timeout: 1 })).record.status).toBe('passed')
  })

  test("one arm's synchronous work uses up its own time limit, and nobody else's", async () => {
    const hog = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100)
    const { records } = await run({ timeout: 0.8, arms: { patient: () => sleep(5), hog } })
    expect(records.map(({ status }) => status)).toEqual(['passed', 'failed'])
  })

  test('a trial cannot change the task of another', async () => {
    const push = (task) => task.messages.push('mine')
    const { records } = await run({
      tasks: [{ id: 't', messages: [] }],
      arms: { A: push, B: push },
      score: (length) => ({ passed: length === 1 }),
    })
    expect(records.map(({ status }) => status)).toEqual(['passed', 'passed'])
  })

  test('a context overflow is a miss', async () => {
    await serve(() => ({ status: 400, body: { error: { code: 'context_length_exceeded', message: 'too long' } } }))
    expect((await run({})).record.status).toBe('failed')
  })

  test('a full disk halts the run and blames no arm', async () => {
    const { records, session } = await run({ arms: { A: fail(Object.assign(new Error('write'), { code: 'ENOSPC' })) } })
    expect(records).toEqual([])
    expect(session.haltCause.name).toBe('StorageError')
  })

  test('a halt leaves no record of the trials that it cut short, and cleans up after them', async () => {
    const cleanUp = vi.fn()
    let session
    const A = (_, trial) => {
      trial.defer(cleanUp)
      session.halt(new Error('Ctrl-C'))
      return 'half done'
    }
    expect((await run({ arms: { A } }, {}, (made) => (session = made))).records).toEqual([])
    expect(cleanUp).toHaveBeenCalledOnce()
  })
})

describe('metrics', () => {
  test("tokens are the arm's, the bill has the judge's too, and a miss keeps what it measured", async () => {
    await serve(() => answer({ prompt_tokens: 70, completion_tokens: 30 }))
    const prices = { m: { input: 1e4, output: 1e4 } }
    const judged = await run(
      { score: async (_, __, trial) => ({ passed: Boolean(await ask(trial)), metrics: { odd: 0 / 0 } }) },
      { prices },
    )
    expect(judged.record).toMatchObject({
      metrics: { tokens: 100, costUsd: 1, odd: null },
      bill: { tokens: 200, costUsd: 2 },
    })
    const A = async (_, trial) => {
      trial.measure({ turns: 1 })
      throw new Error(await ask(trial))
    }
    expect((await run({ arms: { A } })).record.metrics).toEqual({ tokens: 100, costUsd: null, turns: 1 })
  })

  test('one call without usage makes the total unavailable', async () => {
    await serve((_, index) => answer(index === 0 ? { prompt_tokens: 1, completion_tokens: 1 } : undefined))
    const { record } = await run({ arms: { A: async (_, trial) => (await ask(trial)) + (await ask(trial)) } })
    expect(record.metrics.tokens).toBeNull()
  })

  test("an arm's wall time holds none of the synchronous work that other trials do beside it", async () => {
    const realNow = performance.now.bind(performance)
    let worked = 0
    const now = vi.spyOn(performance, 'now').mockImplementation(() => realNow() + worked)
    onTestFinished(() => now.mockRestore())
    const arms = { quick: async () => 0, slow: async () => (worked += 100_000) }
    const { records } = await run({ tasks: tasksOf(2), arms, metrics: { wallTime: {} } })
    expect(records.map(({ metrics }) => Math.round(metrics.wallTime / 100))).toEqual([0, 1, 0, 1])
  })

  test('both arms of a pair get one seed, and each repeat another', async () => {
    const { records } = await run({ arms: { A: () => 1, B: () => 2 } }, { repeats: 2 })
    expect(records.map(({ seed }) => records.findIndex((record) => record.seed === seed))).toEqual([0, 0, 2, 2])
  })
})

describe('saved replies', () => {
  const twice = {
    arms: { A: async (_, trial) => `${await ask(trial)} ${await ask(trial)}` },
    score: (text) => ({ passed: true, detail: { text } }),
  }
  const texts = ({ records }) => records.map(({ detail }) => detail.text)

  test('a replay keeps repeats and repeated requests distinct, and a miss is an error', async () => {
    const stub = await serve((_, index) => `r${index}`)
    const out = scratchFolder()
    const live = await run(twice, { out, repeats: 2 })
    const replayed = await run(twice, { replay: out, repeats: 2 })
    expect(texts(replayed)).toEqual(texts(live))
    expect(new Set(texts(live).join(' ').split(' ')).size).toBe(4)
    expect(replayed.record).toMatchObject({ replayed: true, mock: false, metrics: live.record.metrics })
    const missed = await run({ arms: { A: (_, trial) => ask(trial, 'another prompt') } }, { replay: out })
    expect(missed.record).toMatchObject({ status: 'errored', fault: 'replay' })
    expect(stub.requests).toHaveLength(4)
  })

  test('a secret in a reply is not saved, and a replay puts it back or is an error', async () => {
    const secret = 'Zx81KqPw02LmVb'
    await serve(() => `use ${secret}`)
    vi.stubEnv('GH_PAT', secret)
    const out = scratchFolder()
    const exact = { score: (text) => ({ passed: text === `use ${secret}` }) }
    expect((await run(exact, { out })).record.status).toBe('passed')
    expect(readFileSync(join(out, 'replies.jsonl'), 'utf8')).not.toContain(secret)
    expect((await run(exact, { replay: out })).record.status).toBe('passed')
    expect((await run(exact, { out, resumed: true })).record.status).toBe('passed')
    vi.stubEnv('GH_PAT', '')
    expect((await run(exact, { replay: out })).record).toMatchObject({
      status: 'errored',
      reason: expect.stringContaining('GH_PAT'),
    })
  })

  test('a resumed trial pays only for what it had not been told', async () => {
    const stub = await serve((_, index) => (index === 1 ? { status: 404, body: {} } : `r${index}`))
    const out = scratchFolder()
    expect((await run(twice, { out })).record.status).toBe('errored')
    expect(texts(await run(twice, { out, resumed: true }))).toEqual(['r0 r2'])
    expect(stub.requests).toHaveLength(3)
  })
})

describe('stopping', () => {
  const pairs = { tasks: tasksOf(20), arms: { A: (_, trial) => ask(trial), B: (_, trial) => ask(trial) } }

  test('a budget stops within its limit, with whole pairs, and counts the judge', async () => {
    await serve(() => answer({ prompt_tokens: 90, completion_tokens: 10 }))
    const score = async (_, __, trial) => ({ passed: Boolean(await ask(trial)) })
    const { records, session } = await run({ ...pairs, score }, { budgetTokens: 1500 })
    expect(records.map(({ task }) => task)).toEqual(['t0', 't0', 't1', 't1', 't2', 't2'])
    expect(session).toMatchObject({ spent: { tokens: 1200 }, stopReason: expect.stringContaining('1,500 tokens') })
  })

  test('a budget still binds when the provider gives no usage, and counts what was spent before', async () => {
    await serve(() => answer(undefined))
    const { records, session } = await run(pairs, { budgetTokens: 200 })
    expect(records.length).toBeLessThan(10)
    expect(records.reduce((total, { budgeted }) => total + budgeted.tokens, 0)).toBe(session.spent.tokens)
    expect((await run(pairs, { budgetTokens: 200, spent: { tokens: 200, costUsd: 0 } })).records).toEqual([])
  })

  test("a cheap suite's trials are no guide to the next suite's", async () => {
    const budget = new Budget(settingsSchema.parse({ budgetTokens: 1000 }))
    const cell = (suite, task) => ({ suite, task, arm: 'A', repeat: 0 })
    const watch = { halted: () => false, anyEnds: () => Promise.reject(new Error('has to wait')) }
    const start = (suite, task) => budget.admit([{ ...cell(suite, task), arms: ['A'] }], watch)
    expect(await start('cheap', 'a')).toBe(true)
    budget.close(cellKey(cell('cheap', 'a')), true)
    expect(await start('dear', 'b')).toBe(true)
    await expect(start('dear', 'c')).rejects.toThrow('has to wait')
  })

  test('nothing starts after the deadline', async () => {
    expect((await run(pairs, { mock: true, stopAt: 1 })).session.stopReason).toContain('deadline')
  })

  test('a dead key halts the run, and reaches no artifact even when echoed', async () => {
    await serve(() => ({ status: 401, body: { error: { message: `Bad key ${process.env.OPENAI_API_KEY}` } } }))
    const out = scratchFolder()
    const A = (_, trial) => {
      trial.attach('env.txt', process.env.OPENAI_API_KEY)
      trial.describe({ key: process.env.OPENAI_API_KEY })
      return ask(trial)
    }
    const { record, session } = await run({ arms: { A } }, { out })
    expect(session.haltCause.kind).toBe('auth')
    expect(record.status).toBe('errored')
    for (const path of ['journal.jsonl', ...record.attachments]) {
      expect(readFileSync(join(out, path), 'utf8')).toContain('[redacted]')
      expect(readFileSync(join(out, path), 'utf8')).not.toContain('sk-dummy')
    }
  })
})
