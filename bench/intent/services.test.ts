import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { attempt } from '../files/index.js'
import { loadTasks, mineTasks, validateTask } from '../tasks/index.js'
import { startCli } from '../testing/cli.js'
import { FIX, sumBench, sumFixture, testRig, type TaskChanges } from '../testing/intent-bench.js'
import { scratchRepository } from '../testing/repository.js'
import { scratchFolder } from '../testing/scratch.js'
import { sandboxFor } from '../workspace/index.js'

const { privatePorts } = (await sandboxFor('auto')).capabilities
const hasRedis = spawnSync('redis-server', ['--version']).status === 0
const versions = existsSync('/usr/lib/postgresql') ? readdirSync('/usr/lib/postgresql') : []
const pg = versions.map((version) => `/usr/lib/postgresql/${version}/bin`).find((bin) => existsSync(`${bin}/initdb`))

async function listen() {
  const server = createServer((client) => client.end()).listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  return server
}

/** Some tests run on this machine's own network, so no test takes a well-known port. */
async function freePort() {
  const server = await listen()
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

async function redis(flags = '') {
  const port = await freePort()
  const cli = `redis-cli -p ${port}`
  return { port, cli, service: { run: `redis-server --bind 127.0.0.1 --port ${port} ${flags}`, ready: `${cli} ping` } }
}

const isEmpty = (cli: string) => `[ "$(${cli} dbsize)" = 0 ] && grep -q 'a + b' src/sum.js`

async function trial(task: TaskChanges, command: string, files = {}) {
  return (await testRig({ tasks: sumBench(task, files), arms: { own: { command } } })).run('sum', 'own')
}

function isRunning(title: string) {
  const pids = attempt(() => readdirSync('/proc')) ?? []
  return pids.some((pid) => attempt(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8'))?.includes(title))
}

describe.runIf(pg !== undefined)('PostgreSQL', () => {
  async function database() {
    const port = await freePort()
    const psql = `${pg}/psql -h 127.0.0.1 -p ${port} -U postgres -v ON_ERROR_STOP=1 -Atc`
    const run = `${pg}/initdb -D data -U postgres --no-sync --no-locale && ${pg}/postgres -D data -p ${port} -k '' -F`
    const checks = [`${psql} 'create table answers ()' && grep -q 'a + b' src/sum.js`]
    const tasks = sumBench({ services: [{ run, ready: `${psql} 'select 1'`, timeout: 100 }], oracle: { checks } })
    return { tasks, fill: `${psql} 'create table answers ()' && ${FIX}` }
  }

  test.runIf(privatePorts)('a task with PostgreSQL runs two trials at once, on one port number', async () => {
    const { tasks, fill } = await database()
    // No agent gets an answer until both are here, each with its database up.
    const waiting = []
    const barrier = createServer((client) => {
      if (waiting.push(client) === 2) for (const each of waiting) each.end('HTTP/1.0 200 OK\r\n\r\n')
      client.resume()
    }).listen(0, '127.0.0.1')
    onTestFinished(() => void barrier.close())
    await once(barrier, 'listening')
    const host = `127.0.0.1:${barrier.address().port}`
    const rig = await testRig({ tasks, allowHost: [host], arms: { own: { command: `curl -sf ${host} && ${fill}` } } })
    const records = await Promise.all([0, 1].map((repeat) => rig.run('sum', 'own', repeat)))
    expect(records.map(({ status, reason, detail }) => [status, reason, detail?.changed])).toEqual(
      Array.from({ length: 2 }, () => ['passed', undefined, ['src/sum.js']]),
    )
  })
})

describe.runIf(hasRedis)('Redis', () => {
  async function trialWithRedis(commandFor) {
    const { cli, service } = await redis()
    return trial({ services: [service], oracle: { checks: [isEmpty(cli)], allow_any_change: true } }, commandFor(cli))
  }

  test("what an agent stores is neither in its diff nor in the checks' database", async () => {
    const record = await trialWithRedis((cli) => `${cli} set answer 5 && ${cli} save && ${FIX}`)
    expect(record).toMatchObject({ status: 'passed', detail: { changed: ['src/sum.js'] } })
  })

  test("a dump that an agent leaves in its copy does not fill the checks' database", async () => {
    const planted = `redis-server --port 0 --unixsocket "$TMPDIR/s" & until redis-cli -s "$TMPDIR/s" set answer 5; do sleep 0.05; done`
    const record = await trialWithRedis(() => `${planted}; redis-cli -s "$TMPDIR/s" save && ${FIX}`)
    expect(record).toMatchObject({ status: 'passed', detail: { changed: ['dump.rdb', 'src/sum.js'] } })
  })

  test("the built-in agent's commands share one database", async () => {
    const { cli, service } = await redis()
    const commands = [`${cli} set answer 5`, `[ "$(${cli} get answer)" = 5 ] && ${FIX}`]
    const script = ({ messages }) => {
      const command = commands[messages.filter(({ role }) => role === 'assistant').length]
      return {
        toolCalls: [command ? { name: 'run_command', arguments: { command } } : { name: 'done', arguments: {} }],
      }
    }
    const tasks = sumBench({ services: [{ run: service.run }], oracle: { checks: [isEmpty(cli)] } })
    const rig = await testRig({ tasks, judge: false, arms: { own: {} } }, { script })
    expect(await rig.run('sum', 'own')).toMatchObject({ status: 'passed' })
  })

  test('an agent that breaks the start of a service has failed, and gets no retry', async () => {
    const { port, cli } = await redis()
    const files = { 'fixtures/sum/redis.conf': `port ${port}\n`, 'fixtures/sum/src/sum.js': sumFixture['src/sum.js'] }
    const services = [{ run: 'redis-server redis.conf', ready: `${cli} ping` }]
    const task = { services, oracle: { checks: [isEmpty(cli)], allow_any_change: true } }
    const record = await trial(task, `${FIX}; echo nonsense >> redis.conf`, files)
    expect(record).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('`redis-server redis.conf` exited 1'),
    })
  })

  test('with no private network, trials take turns on one port, and no daemon is left', async () => {
    const { port, cli, service } = await redis('--daemonize yes --pidfile pid')
    const tasks = sumBench({ services: [service], oracle: { checks: [isEmpty(cli)] } })
    const command = `[ "$(${cli} incr trials)" = 1 ] && ${FIX}`
    const rig = await testRig({ tasks, sandbox: 'off', arms: { own: { command } } })
    const records = await Promise.all([0, 1].map((repeat) => rig.run('sum', 'own', repeat)))
    expect(records.map(({ status, reason }) => reason ?? status)).toEqual(['passed', 'passed'])
    expect(isRunning(`127.0.0.1:${port}`)).toBe(false)
  })

  test.runIf(process.platform === 'linux')('no service outlives a killed run', async () => {
    const { port, service } = await redis('--daemonize yes --pidfile pid')
    const tasks = sumBench({ services: [service], oracle: { checks: ['sleep 600'] } })
    const run = startCli(['validate', '--tasks', tasks, '--sandbox', 'off'], { cwd: scratchFolder() })
    await vi.waitUntil(() => isRunning(`127.0.0.1:${port}`), { timeout: 90_000, interval: 200 })
    run.kill('SIGKILL')
    await expect.poll(() => isRunning(`127.0.0.1:${port}`), { timeout: 20_000 }).toBe(false)
  })

  test('a mined task keeps its services, and is valid', async () => {
    const { cli, service } = await redis()
    const repo = scratchRepository()
    const count = (word) => `[ "$(${cli} incr ${word})" = 1 ] && grep -q ${word} lib.js`
    repo.commit('Start', { 'lib.js': 'one\n', 'test/all.sh': count('one') })
    repo.commit('Add the second value', { 'lib.js': 'one two\n', 'test/all.sh': count('two') })
    const out = scratchFolder()
    await mineTasks({
      repo: repo.root,
      out,
      test: 'sh test/all.sh',
      services: [service],
      limit: 1,
      maxCommits: 9,
      timeout: 60,
    })
    const [task] = loadTasks(out)
    expect(task.services).toEqual([service])
    expect(await validateTask(task)).toMatchObject({ valid: true, problems: [] })
  })
})

test.each([
  ['exits', { run: 'echo no licence >&2; exit 3', ready: 'false' }, /exited 3\. Its log:\nno licence/],
  ['is never ready', { run: 'sleep 99', ready: 'false', timeout: 0.1 }, /`sleep 99` was not ready after 0.1 s/],
])('a service that %s makes the trial errored, with its log', async (_, service, reason) => {
  const rig = await testRig({ tasks: sumBench({ services: [service] }), arms: { own: { command: FIX } } })
  await rig.suite.beforeTrials(['sum'], new AbortController().signal)
  expect(await rig.run('sum', 'own')).toMatchObject({ status: 'errored', reason: expect.stringMatching(reason) })
})

test("a server of the user's is never taken for the service", async () => {
  const { port } = (await listen()).address()
  const ready = `node -e "net.connect(${port}, '127.0.0.1', () => process.exit())"`
  const [task] = loadTasks(sumBench({ services: [{ run: 'sleep 99', ready }] }))
  expect((await validateTask(task, { sandbox: 'off' })).problems).toEqual([expect.stringContaining('passes already')])
})

test.runIf(privatePorts)('a service reads the script that it names, and none of the answers', async () => {
  const run = 'sh {BENCH}/checks/start.sh {BENCH}'
  const start = { 'checks/start.sh': 'cat "$1"/*/* 2>/dev/null | grep -c "SECRE[T]"; exit 4' }
  const [task] = loadTasks(sumBench({ services: [{ run, ready: 'false' }] }, start))
  expect((await validateTask(task)).problems).toEqual([expect.stringMatching(/exited 4\. Its log:\n0$/)])
})
