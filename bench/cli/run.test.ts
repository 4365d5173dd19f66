import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { runCli, sharedRun, startCli } from '../testing/cli.js'
import { sampleSuite, startedTrials } from '../testing/sample-suite.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'
import { startStub } from '../testing/stub-server.js'

const project = (files = {}) => scratchFolder({ 's.suite.ts': sampleSuite, ...files })
const read = (...path) => readFileSync(join(...path), 'utf8')
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 })

describe('a finished run', () => {
  const seen = sharedRun(async () => {
    const cwd = project({
      'intentbench.config.mjs': `console.log('noise'); export default { repeats: 3, gates: { minPassRate: 0.1 } }`,
      '.env': 'A=1\r\n   \r\nGITHUB_STEP_SUMMARY=job.md',
    })
    const ran = await runCli(
      ['run', 's.suite.ts', '--repeats', '2', '--min-pass-rate', 'poor=0.5', '--json', '--junit', 'junit.xml'],
      { cwd },
    )
    const [junit, job] = [read(cwd, 'junit.xml'), read(cwd, 'job.md')]
    const names = ['results.json', 'results.md', 'report.html']
    const reports = () => names.map((name) => read(cwd, 'results', name))
    const written = reports()
    for (const name of names) rmSync(join(cwd, 'results', name))
    const analyzed = await runCli(['analyze', '--require-better'], { cwd })
    const compare = ['compare', 'results', 'results/results.raw.json', '--max-regression', '0.1']
    return { ran, junit, job, written, analyzed, rewritten: reports(), compared: await runCli(compare, { cwd }) }
  })

  test('prints one JSON value, whatever its suite and config print', async () => {
    expect(JSON.parse((await seen()).ran.stdout).suites.sample).toMatchObject({
      arms: { poor: { passRate: 0.25 }, good: { passRate: 1 } },
      comparisons: [{ baseline: 'poor', metric: 'passed', estimate: 0.75, verdict: 'better' }, { metric: 'size' }],
    })
  })

  test('took its repeats from the flag, not from the config', async () => {
    expect((await seen()).ran.stderr).toContain('32/32 done')
  })

  test('exits 1 for a failed gate, which is the one failure in its JUnit file', async () => {
    expect(await seen()).toMatchObject({ ran: { exitCode: 1 }, junit: expect.stringContaining('failures="1"') })
  })

  test('appends its verdict and gates to the job summary that .env names', async () => {
    expect((await seen()).job).toMatch(/^In sample, good is better[^]*Gate min-pass-rate poor=0.5 FAILED/)
  })

  test('gets the same reports from analyze', async () => {
    const { analyzed, written, rewritten } = await seen()
    expect([analyzed.exitCode, rewritten]).toEqual([0, written])
  })

  test('does not differ from itself under compare', async () => {
    expect((await seen()).compared).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('In sample/good, there is no detectable difference'),
    })
  })
})

describe('a run in parts', () => {
  const seen = sharedRun(async () => {
    const cwd = project({ hold: '' })
    const args = ['run', 's.suite.ts', '--repeats', '2']
    const cli = (...words) => runCli(words, { cwd })
    const first = startCli(args, { cwd })
    await eventually(() => expect(startedTrials(cwd)).toHaveLength(20))
    const rival = await cli(...args, '--resume')
    first.kill('SIGINT')
    const interrupted = { exitCode: (await first).exitCode, report: read(cwd, 'results/results.md') }

    const second = startCli([...args, '--resume'], { cwd })
    await eventually(() => expect(startedTrials(cwd)).toHaveLength(24))
    second.kill('SIGKILL')
    await second
    const restarted = await cli(...args)
    rmSync(join(cwd, 'hold'))
    const resumed = await cli(...args, '--resume')
    const firstRepeats = startedTrials(cwd).filter((trial) => trial.endsWith(' 0'))

    const shards = await Promise.all([1, 2].map((index) => cli(...args, `--shard=${index}/2`, `--out=s${index}`)))
    const partlyMerged = await cli('analyze', 's1', '--out', 'merged')
    const merged = await cli('analyze', 's2', 's1', '--out', 'merged')
    const figures = { resumed: read(cwd, 'results/results.json'), merged: read(cwd, 'merged/results.json') }
    const movedAside = readdirSync(join(cwd, 'merged/earlier'))
    return { rival, interrupted, restarted, resumed, firstRepeats, shards, partlyMerged, merged, figures, movedAside }
  })

  test('keeps another run out of its folder', async () => {
    expect((await seen()).rival).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('another run') })
  })

  test('writes a partial report after Ctrl-C', async () => {
    expect((await seen()).interrupted).toEqual({ exitCode: 130, report: expect.stringMatching(/^PARTIAL/) })
  })

  test('is not started over after a kill', async () => {
    expect((await seen()).restarted).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--resume') })
  })

  test('resumes without running a finished trial again', async () => {
    expect(await seen()).toMatchObject({ resumed: { exitCode: 0 }, firstRepeats: { length: 16 } })
  })

  test('is incomplete while a shard is missing', async () => {
    expect((await seen()).partlyMerged).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('shard 2/2 is missing'),
    })
  })

  test('has the same figures from shards as from resumes', async () => {
    const { shards, merged, figures } = await seen()
    expect([...shards, merged].map(({ exitCode }) => exitCode)).toEqual([0, 0, 0])
    expect(figures.merged).toBe(figures.resumed)
  })

  test('moves an earlier merge aside', async () => {
    expect((await seen()).movedAside).toHaveLength(1)
  })
})

test.each([
  [['bad.suite.ts'], /bad.suite.ts: this suite file failed to load: boom/],
  [['s.suite.ts', '--repeat', '2'], /Did you mean --repeats/],
])('run %j is refused, and leaves no folder', async (args, message) => {
  const cwd = project({ 'bad.suite.ts': 'throw new Error("boom")' })
  expect(await runCli(['run', ...args], { cwd })).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) })
  expect(existsSync(join(cwd, 'results'))).toBe(false)
})

describe('an expensive live run under --yes', () => {
  const seen = sharedRun(async () => {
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
    const live = JSON.parse((await runCli([...args, '--yes'], { cwd, env: stub.env })).stdout)
    const replayed = JSON.parse((await runCli([...args, '--replay', 'results'], { cwd })).stdout)
    return { arms: live.suites.model.arms, requests: stub.requests.length, replayed }
  })

  test('has its true pass rate, though the provider misbehaves', async () => {
    const { arms, requests } = await seen()
    expect(arms.only).toMatchObject({ passRate: 0.25, errored: 0 })
    expect(requests).toBeGreaterThan(12)
  })

  test('is replayed with no provider', async () => {
    const { arms, replayed } = await seen()
    expect(replayed).toMatchObject({ provenance: { replayed: 12 }, suites: { model: { arms } } })
  })
})

describe('init', () => {
  const seen = sharedRun(async () => {
    const cwd = scratchFolder()
    const cli = (...words) => runCli(words, { cwd })
    const made = await cli('init')
    const [ran, validated] = await Promise.all([cli('run', '--mock', '--json'), cli('validate', '--json')])
    writeFiles(cwd, { 'intentbench.config.ts': 'mine' })
    return { made, ran, validated, again: await cli('init'), config: read(cwd, 'intentbench.config.ts') }
  })

  test('writes a config, a task and a suite that run', async () => {
    const { made, ran } = await seen()
    expect([made.exitCode, ran.exitCode]).toEqual([0, 0])
    expect(Object.keys(JSON.parse(ran.stdout).suites)).toEqual(['intent', 'summaries'])
  })

  test('writes a valid task', async () => {
    expect(JSON.parse((await seen()).validated.stdout).tasks).toMatchObject([{ id: 'shorter-slugs', valid: true }])
  })

  test('overwrites nothing', async () => {
    expect(await seen()).toMatchObject({ again: { stdout: expect.stringContaining('kept') }, config: 'mine' })
  })
})
