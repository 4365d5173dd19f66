import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { packagePath } from '../bench/files/package.js'
import { runNode, sharedRun } from '../bench/testing/cli.js'
import { paidProject } from '../bench/testing/paid-suite.js'
import { sampleSuite, startedTrials } from '../bench/testing/sample-suite.js'
import { scratchFolder, writeFiles } from '../bench/testing/scratch.js'
import { escapeRegExp } from '../bench/text/index.js'

const suite = (name) => `
import { appendFileSync } from 'node:fs'
import { experiment } from 'intentbench'
experiment('${name}', {
  tasks: [{ id: 'a' }, { id: 'b' }, { id: 'c' }],
  arms: { only: (task, trial) => {
    appendFileSync('ran.log', '${name} ' + task.id + '\\n')
    trial.spend('agent', { tokens: 100, costUsd: 1 })
  } },
  score: () => ({ passed: true }),
})`

/** vitest would compile all of a linked package, which it does not do to an installed one. */
const AS_INSTALLED = `include: ['*.suite.ts'], server: { deps: { external: [${new RegExp(escapeRegExp(packagePath('dist')))}] } }`

const read = (...path) => readFileSync(join(...path), 'utf8')

function project(files, cwd = scratchFolder()) {
  writeFiles(cwd, files)
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(packagePath(), join(cwd, 'node_modules/intentbench'))
  return cwd
}

/** Runs the user's own vitest, with these options for our reporter. */
function runVitest(cwd, options, config = {}, args = []) {
  const reporters = ['verbose', ['intentbench/reporter', options]]
  writeFiles(cwd, {
    'vitest.config.mjs': `export default { test: { ${AS_INSTALLED}, ...${JSON.stringify({ reporters, ...config })} } }`,
  })
  return runNode([packagePath('node_modules/vitest/vitest.mjs'), 'run', ...args], { cwd })
}

describe('a suite with misses', () => {
  const seen = sharedRun(async () => {
    const cwd = project({ 's.suite.ts': sampleSuite })
    const options = { gates: { minPassRate: { poor: 0.5 } } }
    const ran = await runVitest(cwd, options, { retry: 2 })
    const whole = { ...ran, trials: startedTrials(cwd), report: read(cwd, 'results/results.md') }
    const { exitCode } = await runVitest(cwd, options, { env: { MOCK_BACKEND: '1' } }, ['-t', 't0'])
    return { whole, filtered: { exitCode, report: read(cwd, 'results/results.md') } }
  })

  test('fails only the test of its gate', async () => {
    expect((await seen()).whole).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(/1 failed \| 17 passed/) })
  })

  test('retries no trial', async () => {
    expect((await seen()).whole.trials).toHaveLength(16)
  })

  test('gets a report', async () => {
    expect((await seen()).whole.report).toMatch(/^In sample, good is better/)
  })

  test("is partial under a filter, and mock by the project's env", async () => {
    expect((await seen()).filtered).toEqual({ exitCode: 3, report: expect.stringMatching(/^MOCK: PARTIAL/) })
  })
})

describe('suites in two processes', () => {
  const seen = sharedRun(async () => {
    const cwd = project({ 'one.suite.ts': suite('one'), 'two.suite.ts': suite('two') })
    const runWithin = async (budgetTokens) => ({
      ...(await runVitest(cwd, { budgetTokens, resume: true, gates: { minPassRate: 1 } }, { maxWorkers: 2 })),
      trials: startedTrials(cwd),
      report: read(cwd, 'results/results.md'),
    })
    return { stopped: await runWithin(400), resumed: await runWithin(600) }
  })

  test('share one budget', async () => {
    const { stopped } = await seen()
    expect(stopped).toMatchObject({ trials: { length: 4 }, report: expect.stringMatching(/^PARTIAL/m) })
    expect(stopped.exitCode).not.toBe(0)
  })

  test('resume with the trials that are left', async () => {
    const { exitCode, trials } = (await seen()).resumed
    expect([exitCode, trials.length, new Set(trials).size]).toEqual([0, 6, 6])
  })
})

test('running one trial again leaves the full report, and writes its own beside it', async () => {
  const cwd = project({
    'one.suite.ts': suite('one'),
    'rerun.mjs': `
      import { createVitest } from ${JSON.stringify(packagePath('node_modules/vitest/dist/node.js'))}
      const vitest = await createVitest('test', { ${AS_INSTALLED}, watch: false, reporters: ['intentbench/reporter'] })
      const [module] = (await vitest.start()).testModules
      await vitest.rerunTestSpecifications([[...module.children.allTests()][0].toTestSpecification()])
      await vitest.close()`,
  })
  expect(await runNode(['rerun.mjs'], { cwd })).toMatchObject({ exitCode: 0 })
  const trialsIn = (folder) => JSON.parse(read(cwd, folder, 'results.raw.json')).records.length
  expect([trialsIn('results'), trialsIn('results/again')]).toEqual([3, 1])
})

test('a suite whose first pair forecasts $30 for the selected trials stops there without consent', async () => {
  const { cwd, env, provider } = await paidProject({ tasks: 20, calls: 1 })
  const rates = { input: 1000, output: 0 }
  const options = { prices: { g: rates, 'direct:anthropic/c': rates } }
  const { exitCode, stderr } = await runVitest(project({}, cwd), options, { env, maxConcurrency: 1 }, [
    '-t',
    't([0-9]|1[0-5]) ',
  ])
  expect(stderr).toContain('would cost about $30.00. Give the reporter a budgetUsd')
  expect([exitCode, provider.requests.length]).toEqual([1, 2])
})

test('a garbled import gives no result', async () => {
  const cwd = project({
    's.suite.ts': `import './tasks.json'\n${suite('s')}`,
    'tasks.json': Buffer.from('["café"]', 'latin1'),
  })
  const { exitCode, stderr } = await runVitest(cwd, {})
  expect(stderr).toContain('tasks.json:1: this file is not valid UTF-8')
  expect([exitCode === 0, existsSync(join(cwd, 'results/results.md'))]).toEqual([false, false])
})
