import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Redis } from 'ioredis'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { runCli, sharedRun, startCli } from '../../testing/cli.js'
import { paidProject } from '../../testing/paid-suite.js'
import { sampleSuite, startedTrials } from '../../testing/sample-suite.js'
import { scratchFolder } from '../../testing/scratch.js'

const program = ['valkey-server', 'redis-server'].find((name) => spawnSync(name, ['--version']).status === 0)

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

async function startServer(folder, port) {
  const server = spawn(program, ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--appendonly', 'yes'], {
    cwd: folder,
  })
  onTestFinished(() => void server.kill('SIGKILL'))
  await new Promise((resolve) => server.stdout.on('data', (text) => /Ready to accept/.test(text) && resolve(true)))
  return { server, url: `redis://127.0.0.1:${port}` }
}

/** A server, and a client with which the test looks into it. */
async function startQueue(folder = scratchFolder()) {
  const port = await freePort()
  const { server, url } = await startServer(folder, port)
  const redis = new Redis(url).on('error', () => undefined)
  onTestFinished(() => redis.disconnect())
  return { server, url, port, redis }
}

const eventually = (check) => vi.waitFor(check, { timeout: 60_000 })
const read = (...path) => readFileSync(join(...path), 'utf8')
const recordsIn = (cwd) => read(cwd, 'results/journal.jsonl').match(/"record"/g).length

/** What some seconds do after a worker's death. */
async function expireLocks(redis) {
  await redis.del('bull:intentbench:stalled-check', ...(await redis.keys('bull:intentbench:*:lock')))
}

describe.skipIf(!program)('a run with a stale worker, a killed one and a good one', () => {
  const seen = sharedRun(async () => {
    const [store, cwd] = [scratchFolder(), scratchFolder({ 's.suite.ts': sampleSuite })]
    const doomed = scratchFolder({ 's.suite.ts': sampleSuite, hold: '' })
    const stale = scratchFolder({ 's.suite.ts': sampleSuite.replace('% 4', '% 3') })
    const { url, redis } = await startQueue(store)
    const env = { OPENAI_API_KEY: 'sk-dummy-key-0123456789' }
    const args = ['run', 's.suite.ts', '--repeats', '2', '--concurrency', '16']
    const run = startCli([...args, '--queue', url], { cwd, env })

    const refused = await runCli(['worker', '--queue', url], { cwd: stale })
    const first = startCli(['worker', '--queue', url], { cwd: doomed, env })
    await eventually(() => expect(startedTrials(doomed).some((trial) => trial.endsWith(' 1'))).toBe(true))
    first.kill('SIGKILL')
    await first
    await expireLocks(redis)
    void startCli(['worker', '--queue', url], { cwd, env })
    const [{ exitCode }] = await Promise.all([run, runCli([...args, '--out', 'local'], { cwd })])
    const crossed = (text) => spawnSync('grep', ['-rq', text, store]).status === 0
    return {
      refused,
      exitCode,
      records: recordsIn(cwd),
      figures: { queued: read(cwd, 'results/results.json'), local: read(cwd, 'local/results.json') },
      crossed: { suiteName: crossed('s.suite.ts'), key: crossed('sk-dummy') },
    }
  })

  test('is refused by the worker that has another suite', async () => {
    const stderr = expect.stringContaining("arm poor: its function's source changed")
    expect((await seen()).refused).toMatchObject({ exitCode: 2, stderr })
  })

  test("gets the killed worker's shard back, and counts it once", async () => {
    expect(await seen()).toMatchObject({ exitCode: 0, records: 32 })
  })

  test('has the figures of a local run', async () => {
    const { figures } = await seen()
    expect(figures.queued).toBe(figures.local)
  })

  test('sends no key across the queue', async () => {
    expect((await seen()).crossed).toEqual({ suiteName: true, key: false })
  })
})

describe.skipIf(!program)('a run with --stop-early, whose server restarts with no data and which is paused', () => {
  const seen = sharedRun(async () => {
    const cwd = scratchFolder({ 's.suite.ts': sampleSuite.replace('length: 8', 'length: 18') })
    const { server, url, port, redis } = await startQueue()
    const oneShardWaits = () => eventually(async () => expect(await redis.llen('bull:intentbench:wait')).toBe(1))
    const run = startCli(['run', 's.suite.ts', '--stop-early', '--concurrency', '12', '--queue', url], { cwd })
    await oneShardWaits()

    server.kill('SIGKILL')
    await once(server, 'exit')
    await startServer(scratchFolder(), port)
    await oneShardWaits()

    // A pause of 30 s lets the run's key expire, and a worker then drops the shard.
    run.kill('SIGSTOP')
    await redis.del(await redis.keys('intentbench:run:*'))
    void startCli(['worker', '--queue', url], { cwd })
    await eventually(async () => expect(await redis.zcard('bull:intentbench:completed')).toBe(1))
    run.kill('SIGCONT')
    const { exitCode, stdout, stderr } = await run
    return { exitCode, stdout, stderr, records: recordsIn(cwd), trials: startedTrials(cwd) }
  })

  test('carries on, and counts each trial once', async () => {
    const stderr = expect.stringMatching(/is lost[^]*sent again/)
    expect(await seen()).toMatchObject({ exitCode: 0, stderr, records: 24 })
  })

  test('sends no trial past the stop', async () => {
    const stdout = expect.stringContaining('look 2 of 3, after 12 of 18 tasks')
    expect(await seen()).toMatchObject({ stdout, trials: { length: 24 } })
  })
})

describe.skipIf(!program)('a run of three workers, of which one dies the moment that a call returns', () => {
  const seen = sharedRun(async () => {
    const { url, redis } = await startQueue()
    // The first repeat is cheap, so that many shards are let out. The queue is slow to take the doomed worker's last bill.
    const calls =
      "(trial.repeat === 0 ? 1 : turn === 2 && process.env.DOOMED ? process.kill(process.pid, 'SIGKILL') : 99)"
    const script = (_request, index) =>
      index === 3 ? redis.client('PAUSE', 300, 'WRITE').then(() => ({})) : sleep(30, {})
    const { cwd, env, provider } = await paidProject({ tasks: 1, calls }, script)
    const flags = ['--repeats', '4', '--concurrency', '1', '--budget-usd', '30', '--queue', url]
    const run = startCli(['run', 's.suite.ts', ...flags], { cwd, env })
    await startCli(['worker', '--queue', url], { cwd, env: { ...env, DOOMED: '1' } })
    await expireLocks(redis)
    for (const _ of [1, 2]) void startCli(['worker', '--queue', url], { cwd, env })
    const { exitCode } = await run
    const { records } = JSON.parse(read(cwd, 'results/results.raw.json'))
    const counted = records.reduce((total, { bill }) => total + (bill?.costUsd ?? 0), 0)
    return { exitCode, counted, billed: provider.billed.calls }
  })

  test('counts all that the provider billed', async () => {
    const { counted, billed } = await seen()
    expect(counted).toBe(billed)
  })

  test('stops at its one budget', async () => {
    const { exitCode, billed } = await seen()
    expect(exitCode).toBe(3)
    expect(billed).toBeGreaterThanOrEqual(30)
    expect(billed).toBeLessThan(35)
  })
})
