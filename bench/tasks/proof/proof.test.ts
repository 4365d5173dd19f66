import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { stringify } from 'yaml'
import { readRun } from '../../experiment/index.js'
import { runCli } from '../../testing/cli.js'
import { FIX, sumBench } from '../../testing/intent-bench.js'
import { scratchFolder } from '../../testing/scratch.js'
import { loadTasks } from '../format/load.js'
import { validateTask } from '../validate.js'
import { whyCannotRun } from './cannot-run.js'
import { environmentOf } from './environment.js'
import { Proofs } from './proofs.js'
import { baselineOf, testMetrics, withoutRetired } from './targets.js'

const scene = {
  root: '/copy',
  files: ['src/sum.js', 'app/cart.py'],
  hidden: ['test/hidden.test.js', 'tests/test_x.py'],
  brief: 'write slugify',
  keeps: () => false,
}
const cannotRun = (output) => whyCannotRun({ run: 'x' }, { output, exitCode: 1 }, scene) !== undefined

test.each([
  "Error: Cannot find module 'chai'\nRequire stack:\n- /copy/test/hidden.test.js",
  "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'vitest' imported from /bench/checks/a.test.mjs",
  "Error: Cannot find module '../src/sum.js'\nRequire stack:\n- /bench/checks/a.js",
  "Error: Cannot find module '/copy/test/gone.test.js'",
  "Error: Cannot find module '/copy/node_modules/jest/bin/jest.js'",
  "E   ModuleNotFoundError: No module named 'numpy'",
  '/usr/bin/python3: No module named pytest',
  'npm error Missing script: "test"',
  'sh: 1: vitest: not found',
  '/bin/sh: 1: .venv/bin/pytest: not found',
  "Could not find '/copy/test/gone.test.js'",
  'file:///copy/test/hidden.test.js:3\nfoo(\n   ^\n\nSyntaxError: Unexpected end of input',
  'E     File "/copy/tests/test_x.py", line 2\nE       def (\nE           ^\nE   SyntaxError: invalid syntax',
  'ReferenceError: describe is not defined',
])('a check that says %j cannot run', (output) => expect(cannotRun(output)).toBe(true))

test.each([
  "Error: Cannot find module '../src/new.js'\nRequire stack:\n- /copy/test/hidden.test.js",
  "Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/copy/src/new.js' imported from /bench/checks/a.test.mjs",
  'Error: Failed to resolve import "../src/new" from "test/hidden.test.js". Does the file exist?',
  "Cannot find module '@/new' from 'test/hidden.test.js'",
  "E   ModuleNotFoundError: No module named 'app.new'",
  "ModuleNotFoundError: No module named 'slugify'",
  "ImportError: cannot import name 'total' from 'app.cart'",
  "file:///copy/test/hidden.test.js:1\nimport { a } from '../src/sum.js'\n  ^\nSyntaxError: The requested module '../src/sum.js' does not provide an export named 'a'",
  '/copy/src/sum.js:1\nfoo(\n   ^\n\nSyntaxError: Unexpected end of input',
  '  File "/copy/tests/test_x.py", line 1, in <module>\n    import app.cart\n  File "/copy/app/cart.py", line 2\n    def (\n        ^\nSyntaxError: invalid syntax',
  'sh: 1: ./bin/new-tool: not found',
  'AssertionError: 1 !== 2',
])('a check that says %j fails', (output) => expect(cannotRun(output)).toBe(false))

test.each([
  ["require('no-such-package')", [expect.stringMatching(/^Check 1 cannot run: Cannot find module 'no-such-package'/)]],
  ["require('../src/to-be-written.js')", []],
  ["require('node:test')('another name', () => {})", [expect.stringContaining('reports none of its tests')]],
])('without a reference, a hidden test that holds %s has the problems %j', async (source, problems) => {
  const run = 'node --test-reporter=junit --test-reporter-destination={junit} test/new.test.js'
  const oracle = { reference: undefined, hidden_files: 'hidden', checks: [{ run, tests: ['adds'] }] }
  const [task] = loadTasks(sumBench({ oracle }, { 'hidden/test/new.test.js': source }))
  expect((await validateTask(task, { sandbox: 'off' })).problems).toEqual(problems)
})

const report = (statuses) => [{ cases: Object.entries(statuses).map(([id, status]) => ({ id, name: id, status })) }]

test.each([
  [{ a: 'passed', b: 'failed', kept: 'passed', unlisted: 'passed' }, 0.5, 0],
  [{ a: 'passed', b: 'passed', kept: 'skipped', unlisted: 'failed', own: 'failed' }, 1, 2],
  [{}, 0, 2],
])('%j fixes %d of the targets and breaks %i tests', (after, targetsFixed, testsBroken) => {
  const checks = [{ run: 'x', tests: ['a', 'b', 'kept'] }]
  const baseline = baselineOf(checks, report({ a: 'failed', kept: 'passed', unlisted: 'passed', red: 'failed' }))
  expect(testMetrics(checks, baseline, report(after))).toEqual({ targetsFixed, testsBroken })
})

test('a test that the reference does away with is not broken', () => {
  const checks = [{ run: 'x', tests: ['a'] }]
  const untouched = baselineOf(checks, report({ a: 'failed', row: 'passed', kept: 'passed' }))
  const baseline = withoutRetired(untouched, report({ a: 'passed', kept: 'passed' }))
  expect(testMetrics(checks, baseline, report({ a: 'passed', kept: 'failed' })).testsBroken).toBe(1)
})

test.each([
  'fixtures/sum/api/node_modules',
  'fixtures/sum/env/lib/python3/site-packages',
  'tools/lib/python3/site-packages',
])('a change in %s outdates a proof', async (folder) => {
  const bench = sumBench({}, { [`${folder}/a`]: '', 'fixtures/sum/env/pyvenv.cfg': '' })
  const settings = { sandbox: 'off', agentEnv: [], agentMount: [join(bench, 'tools')], allowHost: [], ignore: [] }
  const before = await environmentOf(loadTasks(bench)[0], settings)
  utimesSync(join(bench, folder), 1, 1)
  expect(await environmentOf(loadTasks(bench)[0], settings)).not.toEqual(before)
})

test('a report that was tampered with fixes no target', () => {
  const forged = [{ ...report({ a: 'passed' })[0], tampering: 'it wrote the report' }]
  expect(testMetrics([{ run: 'x', tests: ['a'] }], [{ targets: ['a'] }], forged).targetsFixed).toBe(0)
})

test('checks that name no test give neither figure', () => {
  const checks = [{ run: 'x' }]
  expect(testMetrics(checks, baselineOf(checks, [{}]), [{}])).toEqual({ targetsFixed: null, testsBroken: null })
})

async function runThreeTasks() {
  const log = join(scratchFolder(), 'log')
  const run = `echo check >> ${log}; node --test-reporter=junit --test-reporter-destination={junit} test/sum.test.js`
  const other = (id, oracle) => ({
    [`tasks/${id}.yaml`]: stringify({
      id,
      fixture: 'sum',
      messy_request: id,
      oracle: { must_change: ['src'], ...oracle },
    }),
  })
  const bench = sumBench(
    { oracle: { checks: [{ run, tests: ['adds'] }] } },
    {
      ...other('free', { checks: ['true'] }),
      ...other('hopeless', { checks: ['false'], reference: 'solutions/reference.patch' }),
    },
  )
  const cwd = scratchFolder()
  const checks = ['tidy=! test -e src/junk', 'adds=grep -q + src/sum.js', 'never=no-such-linter']
  const args = [
    'run',
    '--tasks',
    bench,
    '--sandbox',
    'off',
    '--agent',
    `a=echo agent >> ${log}; ${FIX}; touch src/junk`,
  ]
  const { stderr, exitCode } = await runCli([...args, ...checks.flatMap((check) => ['--check', check])], { cwd })
  expect(exitCode, stderr).toBe(0)
  const records = Object.fromEntries(readRun(join(cwd, 'results')).records.map((record) => [record.task, record]))
  return { stderr, records, log: readFileSync(log, 'utf8') }
}

describe('a run', () => {
  // Not `beforeAll`, since the run's folders belong to a test.
  let started
  const run = () => (started ??= runThreeTasks())

  test.each([
    ['free', 'Doing nothing passes'],
    ['hopeless', 'The reference does not pass'],
  ])('leaves out the task %s', async (id, why) => {
    const { stderr, records } = await run()
    expect(stderr).toContain(`task ${id} is left out. ${why}`)
    expect(records[id].status).toBe('skipped')
  })

  test('proves a task before its agent starts', async () => {
    expect((await run()).log).toBe('check\ncheck\nagent\ncheck\n')
  })

  test('measures against the proof', async () => {
    const metrics = { targetsFixed: 1, testsBroken: 0, tidy: 0, adds: 1 }
    expect((await run()).records.sum).toMatchObject({ status: 'passed', metrics })
  })

  test('does not count a --check that nothing passes', async () => {
    const { stderr, records } = await run()
    expect(stderr).toMatch(/--check never is not counted on 1 of 1 task/)
    expect(records.sum.metrics).not.toHaveProperty('never')
  })
})

async function proved(tasks, folder = scratchFolder()) {
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(folder)
  onTestFinished(() => cwd.mockRestore())
  const settings = { sandbox: 'off', agentEnv: [], agentMount: [], allowHost: [], ignore: [] }
  const proofs = new Proofs({ ...settings, mock: false, concurrency: 1 })
  await proofs.prove(tasks)
  return proofs
}

test('one task is proved again in each run, and all of them when the environment has broken unseen', async () => {
  const folder = scratchFolder()
  const [log, server] = [join(folder, 'log'), join(folder, 'server')]
  const checks = [`echo check >> ${log}; test -e ${server} && grep -q + src/sum.js`]
  const [task] = loadTasks(sumBench({ oracle: { checks } }))
  const tasks = ['a', 'b', 'c'].map((id) => ({ ...task, id }))
  const prove = async (some) => {
    writeFileSync(log, '')
    const proofs = await proved(some, folder)
    return {
      checks: readFileSync(log, 'utf8').split('\n').length - 1,
      leftOut: some.filter((each) => proofs.problemOf(each)).length,
    }
  }
  writeFileSync(server, '')
  expect(await prove(tasks)).toEqual({ checks: 6, leftOut: 0 })
  expect(await prove(tasks)).toEqual({ checks: 2, leftOut: 0 })
  rmSync(server)
  expect(await prove(tasks)).toEqual({ checks: 6, leftOut: 3 })
  writeFileSync(server, '')
  expect(await prove(tasks)).toEqual({ checks: 6, leftOut: 0 })
}, 120_000)

test('an old test is no target just because the hidden tests beside it cannot load', async () => {
  const old = "const test = require('node:test')\ntest('old', () => {})\n"
  const run = 'node --test-reporter=junit --test-reporter-destination={junit} test/new.test.js'
  const checks = [{ run, tests: ['new', 'old'] }]
  const [task] = loadTasks(
    sumBench(
      { oracle: { reference: undefined, hidden_files: 'hidden', checks } },
      {
        'fixtures/sum/test/new.test.js': old,
        'hidden/test/new.test.js': `require('../src/to-be-written.js')\n${old}test('new', () => {})`,
      },
    ),
  )
  const { baseline } = (await proved([task])).of(task)
  const metrics = (after) => testMetrics(checks, baseline, report(after))
  expect(metrics({})).toEqual({ targetsFixed: 0, testsBroken: 0 })
  expect(metrics({ old: 'passed', new: 'failed' })).toEqual({ targetsFixed: 0, testsBroken: 0 })
  expect(metrics({ old: 'failed', new: 'passed' })).toEqual({ targetsFixed: 1, testsBroken: 1 })
}, 120_000)
