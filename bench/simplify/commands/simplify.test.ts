import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { verifyFolder } from '../store/verify.js'
import { cliPath, runCli, type CliResult } from '../../testing/cli.js'
import { scratchFolder, writeFiles } from '../../testing/scratch.js'
import { makeScratch, removeTree } from '../../workspace/index.js'

const TREES = { 'old/a.py': 'def f(x):\n    return x\n\n', 'new/a.py': 'def f(y):\n    return y\n' }
const REPORT = `echo '<testsuite><testcase name="a"/></testsuite>' > {junit}`
const PAIR = ['--baseline', 'old', '--candidate', 'new']

describe('a plan that was run', () => {
  const cwd = makeScratch('steps')
  const simplify = (...args: string[]) => runCli(['simplify', ...args], { cwd })
  let planned: CliResult
  let run: CliResult
  beforeAll(async () => {
    writeFiles(cwd, {
      ...TREES,
      'profile.json': JSON.stringify({
        checks: [{ id: 'unit', command: REPORT }],
        rules: { coverage: 'off', load_probe: 'off' },
      }),
      'experiment.yaml': 'corpora: [{id: c, tasks: [t]}]\narms: [plain]\nrepetitions: 2',
      'trials.jsonl': '{"corpus": "c", "task": "t", "arm": "plain", "repetition": 0, "evaluation": "run"}',
    })
    planned = await simplify('plan', '--profile', 'profile.json', ...PAIR)
    run = await simplify('run', 'plan.json', '--out', 'run', '--json')
  })
  afterAll(() => removeTree(cwd))

  test('exits with the code of its decision', () => expect([planned.exitCode, run.exitCode]).toEqual([0, 1]))

  test('names its checks on standard error', () => expect(run.stderr).toContain('unit: echo'))

  test('prints its reasons and deltas', () => {
    expect(JSON.parse(run.stdout)).toMatchObject({
      decision: 'rejected',
      reasons: ['Public API: f in a.py has a parameter x that was renamed to y.'],
      deltas: { physical_lines: { before: 3, after: 2, delta: -1 } },
    })
  })

  test('verifies', async () => {
    const stdout = 'run is intact. Its decision is rejected.'
    expect(await simplify('verify', 'run')).toMatchObject({ exitCode: 0, stdout })
  })

  test('exits 4 if it cannot write its folder', async () => {
    expect((await simplify('run', 'plan.json', '--out', 'profile.json/run')).exitCode).toBe(4)
  })

  test('counts in a summary', async () => {
    const { stdout } = await simplify('summarize', 'experiment.yaml', 'trials.jsonl')
    expect(stdout).toContain('| plain | 0 of 2 (0%) | 1 of 1 (100%) |')
  })
})

test('a run that is killed leaves a folder that does not verify', async () => {
  const cwd = scratchFolder(TREES)
  const args = [cliPath, 'simplify', ...PAIR, '--test', `sleep 60; ${REPORT}`, '--out', 'run']
  const child = spawn(process.execPath, args, { cwd })
  await once(child.stderr, 'data')
  child.kill('SIGKILL')
  await once(child, 'exit')
  expect(verifyFolder(join(cwd, 'run'))).toEqual({
    state: 'incomplete',
    problems: [expect.stringContaining('did not finish')],
  })
})

test('a tree that cannot be captured still leaves artifacts that verify', async () => {
  const cwd = scratchFolder(TREES)
  symlinkSync('a.py', join(cwd, 'new/b.py'))
  expect((await runCli(['simplify', ...PAIR, '--test', REPORT, '--out', 'run'], { cwd })).exitCode).toBe(2)
  expect(verifyFolder(join(cwd, 'run'))).toMatchObject({
    plan: null,
    report: { decision: 'invalid', reasons: [expect.stringContaining('b.py')] },
  })
})
