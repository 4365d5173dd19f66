import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { runCli, sharedRun, startCli } from '../testing/cli.js'
import { paidProject } from '../testing/paid-suite.js'

const resultsIn = (cwd) => JSON.parse(readFileSync(join(cwd, 'results/results.raw.json'), 'utf8'))

describe('a run of $40 whose cost is not known, with no terminal and no budget', () => {
  const seen = sharedRun(async () => {
    // The calls after the first pair hang, so only the product can end the run.
    const script = (_request, index) => (index < 2 ? {} : new Promise(() => {}))
    const { cwd, env, provider } = await paidProject({ tasks: 20, calls: 1 }, script)
    const args = ['run', 's.suite.ts', '--concurrency', '1']
    const first = await runCli(args, { cwd, env })
    const requests = [...provider.requests]
    const next = await runCli([...args, '--resume'], { cwd, env })
    return { first, requests, next, laterCalls: provider.requests.length - requests.length }
  })

  test('is forecast from its first pair', async () => {
    expect((await seen()).first.stderr).toMatch(/cost: unavailable[^]*first pair.*38 trials.*\$38\.00/)
  })

  test('stops there, and says how to go on', async () => {
    expect((await seen()).first).toMatchObject({
      exitCode: 3,
      stderr: expect.stringMatching(/Stopped: .*is over \$25\. Add --yes.*--resume/),
    })
  })

  test("calls each arm's own provider", async () => {
    const protocols = new Set((await seen()).requests.map(({ protocol }) => protocol))
    expect(protocols).toEqual(new Set(['chat-completions', 'anthropic-messages']))
  })

  test('is then forecast from its records, and refused before any call', async () => {
    expect(await seen()).toMatchObject({
      next: { exitCode: 2, stderr: expect.stringMatching(/\$38\.00, based on earlier[^]*--yes/) },
      laterCalls: 0,
    })
  })
})

test('what a killed run had spent on unfinished trials counts against its budget', async () => {
  const script = (_request, index) => (index === 3 ? new Promise(() => {}) : {})
  const { cwd, env, provider } = await paidProject({ tasks: 1, calls: 10 }, script)
  const args = ['run', 's.suite.ts', '--concurrency', '1', '--budget-usd', '5']
  const run = startCli(args, { cwd, env })
  await vi.waitFor(() => expect(provider.requests).toHaveLength(4), { timeout: 60_000 })
  run.kill('SIGKILL')
  await run
  expect((await runCli([...args, '--resume'], { cwd, env })).exitCode).toBe(3)
  expect(provider.billed.calls).toBe(5)
  expect(resultsIn(cwd).records.reduce((total, { bill }) => total + (bill?.costUsd ?? 0), 0)).toBe(5)
})
