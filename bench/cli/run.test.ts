import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { packagePath } from '../files/package.js'
import { cleanEnv, runCli, startCli } from '../testing/cli.js'
import { sampleSuite, startedTrials } from '../testing/sample-suite.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'
import { startStub } from '../testing/stub-server.js'

const project = (files = {}) => scratchFolder({ 's.suite.ts': sampleSuite, ...files })
const read = (...path) => readFileSync(join(...path), 'utf8')
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 })

test('a run prints one JSON value, gates, and writes what CI reads; analyze and compare take it from there', async () => {
  const cwd = project({
    'intentbench.config.ts': `console.log('noise'); export default { repeats: 3 as number, gates: { minPassRate: 0.1 } }`,
    '.env': 'A=1\r\n   \r\nGITHUB_STEP_SUMMARY=job.md',
  })
  const ran = await runCli(
    ['run', 's.suite.ts', '--repeats', '2', '--min-pass-rate', 'poor=0.5', '--json', '--junit', 'junit.xml'],
    { cwd },
  )
  expect(ran.exitCode).toBe(1)
  expect(JSON.parse(ran.stdout).suites.sample).toMatchObject({
    arms: { poor: { trials: 16, passRate: 0.25 }, good: { passRate: 1 } },
    comparisons: [{ baseline: 'poor', metric: 'passed', estimate: 0.75, verdict: 'better' }, { metric: 'size' }],
  })
  expect(ran.stderr).toContain('32/32 done')
  expect(read(cwd, 'junit.xml')).toContain('failures="1"')
  expect(read(cwd, 'job.md')).toMatch(/^In sample, good is better[^]*Gate min-pass-rate poor=0.5 FAILED/)

  const outputs = ['results.json', 'results.md', 'report.html']
  const before = outputs.map((name) => read(cwd, 'results', name))
  for (const name of outputs) rmSync(join(cwd, 'results', name))
  expect((await runCli(['analyze', '--require-better'], { cwd })).exitCode).toBe(0)
  expect(outputs.map((name) => read(cwd, 'results', name))).toEqual(before)

  const compared = await runCli(['compare', 'results', 'results/results.raw.json', '--max-regression', '0.1'], { cwd })
  expect(compared).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('In sample/good, there is no detectable difference'),
  })
})

test('after Ctrl-C and after a kill, a resumed run equals an unbroken one, as do three shards', async () => {
  const cwd = project({ hold: '' })
  const args = ['run', 's.suite.ts', '--repeats', '2']
  const interrupted = startCli(args, { cwd })
  await eventually(() => expect(startedTrials(cwd)).toHaveLength(20))
  expect(await runCli([...args, '--resume'], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('another run'),
  })
  interrupted.kill('SIGINT')
  expect((await interrupted).exitCode).toBe(130)
  expect(read(cwd, 'results/results.md')).toMatch(/^PARTIAL/)

  const killed = startCli([...args, '--resume'], { cwd })
  await eventually(() => expect(startedTrials(cwd)).toHaveLength(24))
  killed.kill('SIGKILL')
  await killed
  expect(await runCli(args, { cwd })).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--resume') })
  rmSync(join(cwd, 'hold'))
  expect((await runCli([...args, '--resume'], { cwd })).exitCode).toBe(0)
  expect(startedTrials(cwd).filter((trial) => trial.endsWith(' 0'))).toHaveLength(16)

  const shards = await Promise.all(
    [1, 2, 3].map((index) => runCli([...args, '--shard', `${index}/3`, '--out', `s${index}`], { cwd })),
  )
  expect(shards.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0])
  expect(await runCli(['analyze', 's1', 's3', '--out', 'merged'], { cwd })).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining('shard 2/3 is missing'),
  })
  expect((await runCli(['analyze', 's3', 's2', 's1', '--out', 'merged'], { cwd })).exitCode).toBe(0)
  expect(read(cwd, 'merged/results.json')).toBe(read(cwd, 'results/results.json'))
  expect(readdirSync(join(cwd, 'merged/earlier'))).toHaveLength(1)
})

test.each([
  [['bad.suite.ts'], 2, /bad.suite.ts: this suite file failed to load: boom/],
  [['s.suite.ts', '--task', 't99'], 2, /no task with the id t99/],
  [['s.suite.ts', '--repeat', '2'], 2, /Did you mean --repeats/],
  [['--pilot'], 2, /Set OPENAI_API_KEY.*--mock/],
])('run %j is never green, and leaves no folder', async (args, exitCode, message) => {
  const cwd = project({ 'bad.suite.ts': 'throw new Error("boom")' })
  expect(await runCli(['run', ...args], { cwd })).toMatchObject({ exitCode, stderr: expect.stringMatching(message) })
  expect(existsSync(join(cwd, 'results'))).toBe(false)
})

test('a stray MOCK_BACKEND cannot turn a gate green', async () => {
  const ran = await runCli(['run', 's.suite.ts', '--min-pass-rate', '0.5'], {
    cwd: project(),
    env: { MOCK_BACKEND: '1' },
  })
  expect(ran).toMatchObject({ exitCode: 3, stdout: expect.stringMatching(/^MOCK: /) })
})

test('a dear run needs a yes; a misbehaving provider changes no rate; a replay needs no provider', async () => {
  const stub = await startStub({ reply: ({ messages }) => String(messages[0].content), misbehave: { rate: 0.3 } })
  onTestFinished(stub.close)
  const cwd = scratchFolder({
    'm.suite.ts': `import { experiment } from 'intentbench'
      experiment('model', {
        tasks: Array.from({ length: 12 }, (_, n) => ({ id: 't' + n })),
        arms: { only: async (task, trial) => (await trial.chat({ messages: [{ role: 'user', content: task.id }] })).text },
        score: (text) => ({ passed: /^t[0-2]$/.test(text) }),
        tokensPerTrial: 1e6,
      })`,
  })
  const args = ['run', 'm.suite.ts', '--request-timeout', '1', '--concurrency', '12', '--json']
  expect(await runCli(args, { cwd, env: stub.env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--yes'),
  })
  expect(stub.requests).toEqual([])
  const live = JSON.parse((await runCli([...args, '--yes'], { cwd, env: stub.env })).stdout)
  expect(live.suites.model.arms.only).toMatchObject({ passRate: 0.25, errored: 0 })
  expect(stub.requests.length).toBeGreaterThan(12)
  const replayed = JSON.parse((await runCli([...args, '--replay', 'results'], { cwd })).stdout)
  expect(replayed).toMatchObject({ provenance: { replayed: 12 }, suites: { model: { arms: live.suites.model.arms } } })
})

test("under the user's own vitest, a miss passes, retries are off, and a gate is the test that fails", async () => {
  const cwd = project({
    'vitest.config.mjs': `export default { test: { include: ['*.suite.ts'], retry: 2,
      reporters: ['verbose', ['intentbench/reporter', { gates: { minPassRate: { poor: 0.5 } } }]] } }`,
  })
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(packagePath(), join(cwd, 'node_modules/intentbench'))
  const vitest = (...args) =>
    execa(process.execPath, [packagePath('node_modules/vitest/vitest.mjs'), 'run', ...args], {
      cwd,
      env: cleanEnv(),
      extendEnv: false,
      reject: false,
    })
  expect(await vitest()).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/1 failed \| 17 passed/) })
  expect(startedTrials(cwd)).toHaveLength(16)
  expect(read(cwd, 'results/results.md')).toMatch(/^In sample, good is better/)
  writeFiles(cwd, {
    'vitest.config.mjs': read(cwd, 'vitest.config.mjs').replace('retry: 2', "env: { MOCK_BACKEND: '1' }"),
  })
  expect((await vitest('-t', 't0')).exitCode).toBe(3)
  expect(read(cwd, 'results/results.md')).toMatch(/^MOCK: PARTIAL/)
})

test('init writes a config, a valid task and a suite that run, and overwrites nothing', async () => {
  const cwd = scratchFolder()
  expect((await runCli(['init'], { cwd })).exitCode).toBe(0)
  const ran = await runCli(['run', '--mock', '--json'], { cwd })
  expect(Object.keys(JSON.parse(ran.stdout).suites)).toEqual(['intent', 'summaries'])
  expect(ran.exitCode).toBe(0)
  const validated = await runCli(['validate', '--json'], { cwd })
  expect(JSON.parse(validated.stdout).tasks).toMatchObject([{ id: 'shorter-slugs', valid: true }])
  writeFiles(cwd, { 'intentbench.config.ts': 'mine' })
  expect((await runCli(['init'], { cwd })).stdout).toContain('kept')
  expect(read(cwd, 'intentbench.config.ts')).toBe('mine')
})
