import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { runCli, sharedRun, startCli } from '../testing/cli.js'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { scratchFolder } from '../testing/scratch.js'
import { startProvider, STUB_KEY } from '../testing/stub-provider.js'

/** A shell line that makes one model call, and prints the reply. */
const ask = (messages = [{ role: 'user', content: 'Fix it' }], model = 'm') =>
  `curl -sf "$OPENAI_BASE_URL/chat/completions" -H "authorization: Bearer $OPENAI_API_KEY" -d '${JSON.stringify({ model, messages, stream: true })}'`

/** Each call costs $1. */
const prices = { m: { input: 1000, output: 0 } }

async function provide(script) {
  const provider = await startProvider(script)
  for (const [name, value] of Object.entries(provider.env)) vi.stubEnv(name, value)
  onTestFinished(() => provider.close().then(() => void vi.unstubAllEnvs()))
  return provider
}

const rigFor = (arm, settings = {}, design = {}) =>
  testRig(
    { tasks: sumBench(), arms: { X: arm }, judge: false, agentEnv: ['OPENAI_API_KEY'], ...design },
    { mock: false, prices, ...settings },
  )

const threeCalls = sharedRun(async () => {
  const provider = await provide((_, index) => ({
    model: 'm-2031',
    toolCalls: index === 0 ? [{ name: 'ls', arguments: {} }] : undefined,
  }))
  const task = { role: 'user', content: 'Fix it' }
  const calls = [
    ask([task]),
    ask([{ role: 'user', content: 'Subtask' }]),
    ask([task, { role: 'tool', tool_call_id: 'call_0_0', content: 'a.js' }]),
  ]
  const rig = await rigFor({ command: `${calls.join('; ')}; echo "$OPENAI_API_KEY" | rev > src/key.txt; ${FIX}` })
  const record = await rig.run('sum', 'X')
  const [diff, trajectory] = ['diff.patch', 'trajectory.json'].map((name) => rig.attachment(record, name))
  return { record, diff, trajectory: JSON.parse(trajectory), billed: provider.billed }
})

describe('a command that is handed a key', () => {
  test('gets a token in its place', async () => {
    expect((await threeCalls()).diff).toContain('-hcnebtnetni')
  })

  test('has its tokens, cost and turns counted on the wire', async () => {
    const { record, billed } = await threeCalls()
    const spent = { tokens: billed.tokens, costUsd: 3 }
    expect(record).toMatchObject({
      status: 'passed',
      model: 'm-2031',
      bill: spent,
      metrics: { ...spent, turns: 3, agentTokens: 3150 },
    })
  })

  test('gets a trajectory from the wire, with its conversations told apart', async () => {
    const { steps, final_metrics: totals } = (await threeCalls()).trajectory
    expect(steps.slice(1, -1)).toMatchObject([
      { source: 'user', message: 'Fix it' },
      {
        tool_calls: [{ function_name: 'ls' }],
        observation: { results: [{ content: 'a.js' }] },
        extra: { conversation: 0 },
      },
      { source: 'user', message: 'Subtask', extra: { conversation: 1 } },
      { message: 'ok', extra: { conversation: 1 } },
      { message: 'ok', extra: { conversation: 0 } },
    ])
    expect(totals.total_prompt_tokens).toBe(3000)
  })
})

test('a trial that times out keeps its figures, and the budgeted run goes on', async () => {
  await provide((_, index) => ({ text: index === 0 ? 'Wait' : 'Go' }))
  const rig = await rigFor({ command: `${ask()} | grep -q Wa && sleep 60; ${FIX}` }, { timeout: 1.5, budgetUsd: 10 })
  const metrics = { tokens: 1050, costUsd: 1, turns: 1 }
  expect(await rig.run('sum', 'X', 0)).toMatchObject({ status: 'failed', miss: 'timed-out', metrics })
  expect(await rig.run('sum', 'X', 1)).toMatchObject({ metrics })
})

test('time that a silent provider used up is no miss', async () => {
  await provide(() => ({ halfWay: 'hang' }))
  expect(await (await rigFor({ command: ask() }, { timeout: 1.5 })).run('sum', 'X')).toMatchObject({
    status: 'errored',
    fault: 'stalled',
  })
})

test("an outage is errored whatever the command says, and the command's words make none", async () => {
  await provide((_, index) => (index === 0 ? { error: { status: 503, message: 'Down' } } : {}))
  const rig = await rigFor({ command: `${ask()} || exit 0; echo 'Error 401: invalid api key'; exit 1` })
  expect(await rig.run('sum', 'X', 0)).toMatchObject({ status: 'errored', fault: 'provider' })
  expect(await rig.run('sum', 'X', 1)).toMatchObject({ status: 'failed' })
})

test("a command's own refused or unpriced last call is a miss, and the run goes on", async () => {
  await provide(({ json }) => (json.includes('Junk') ? { error: { status: 401, message: 'No such key' } } : {}))
  const command = `${ask()}; ${ask(undefined, 'unheard-of')}; ${ask([{ role: 'user', content: 'Junk' }])}`
  const rig = await rigFor({ command }, { budgetUsd: 10 })
  for (const repeat of [0, 1])
    expect(await rig.run('sum', 'X', repeat)).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('No such key'),
      metrics: { costUsd: 1 },
      bill: { costUsd: 2 },
      cautions: [expect.stringContaining('unheard-of'), expect.stringContaining("the agent's last request")],
    })
})

test('a command that fails without a call is told of gateway=off, which hands over the key, unmetered', async () => {
  await provide()
  const command = `[ "$OPENAI_API_KEY" = ${STUB_KEY} ] && ${FIX}`
  expect(await (await rigFor({ command })).run('sum', 'X')).toMatchObject({
    status: 'errored',
    reason: expect.stringContaining('gateway=off'),
  })
  expect(await (await rigFor({ command, gateway: 'off' })).run('sum', 'X')).toMatchObject({
    status: 'passed',
    settings: { gateway: 'off' },
    bill: { tokens: null, costUsd: null },
  })
})

test.each([
  ['since it has gateway=off', { gateway: 'off' }, ['OPENAI_API_KEY']],
  ['does not know OTHER_API_KEY', {}, ['OTHER_API_KEY']],
  ['does not know OTHER_API_KEY', {}, ['OPENAI_API_KEY', 'OTHER_API_KEY']],
  ['it is given no key', {}, []],
])('a budget is refused for a command whose calls cannot be counted: %s', async (why, arm, agentEnv) => {
  await provide()
  vi.stubEnv('OTHER_API_KEY', 'other')
  await expect(rigFor({ command: ask(), ...arm }, { budgetUsd: 5 }, { agentEnv })).rejects.toThrow(why)
})

test('a budget stops the run before a first call to a model that has no price', async () => {
  const provider = await provide()
  const rig = await rigFor({ command: ask(undefined, 'unheard-of') }, { budgetUsd: 5 })
  await expect(rig.run('sum', 'X')).rejects.toMatchObject({
    cause: { message: expect.stringContaining('the price of unheard-of is unknown') },
  })
  expect(provider.requests).toEqual([])
})

test('the budget stops trial.chat too, even where the arm catches the error', async () => {
  const provider = await provide()
  const agent = async ({ chat }) => {
    for (let turn = 0; turn < 12; turn++)
      await chat({ messages: [{ role: 'user', content: `${turn}` }] }).catch(() => undefined)
  }
  const record = await (await rigFor({ agent }, { budgetUsd: 2, model: 'm' })).run('sum', 'X')
  expect(record).toMatchObject({ status: 'errored', fault: 'budget', bill: { costUsd: 2 } })
  expect(provider.billed.calls).toBe(2)
})

function commandLine(provider, command) {
  const cwd = scratchFolder({ 'intentbench.config.js': `export default ${JSON.stringify({ prices })}` })
  const args = [
    'run',
    '--suite',
    'intent',
    '--tasks',
    sumBench(),
    '--agent',
    `X=${command}`,
    '--agent-env',
    'OPENAI_API_KEY',
    '--concurrency',
    '1',
    '--out',
    'out',
  ]
  const statuses = () =>
    readFileSync(join(cwd, 'out/journal.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .flatMap((line) => JSON.parse(line).record?.status ?? [])
  return { args, options: { cwd, env: provider.env }, statuses }
}

test('a trial that the budget cuts is no miss, counts against it, and resumes', { timeout: 120_000 }, async () => {
  const provider = await provide()
  const { args, options, statuses } = commandLine(provider, `for turn in 1 2 3; do ${ask()}; done; ${FIX}`)
  const cut = await runCli([...args, '--budget-usd', '1'], options)
  expect([cut.exitCode, provider.billed.calls, statuses()]).toEqual([3, 1, ['errored']])
  expect(cut.stderr).toContain('the budget of $1 is spent')
  const resumed = await runCli([...args, '--budget-usd', '4', '--resume'], options)
  expect([resumed.exitCode, provider.billed.calls, statuses()]).toEqual([0, 4, ['errored', 'passed']])
  expect(JSON.parse(readFileSync(join(options.cwd, 'out/results.json'), 'utf8')).bill.costUsd).toBe(4)
})

test('a kill in mid-stream loses no finished trial and leaves no listener', { timeout: 120_000 }, async () => {
  let reached
  const secondCall = new Promise((resolve) => (reached = resolve))
  const provider = await provide(({ headers }, index) => {
    if (index === 1) reached(headers['x-base'])
    return { halfWay: index === 1 ? 'hang' : undefined }
  })
  const { args, options, statuses } = commandLine(provider, `${ask()} -H "x-base: $OPENAI_BASE_URL"; ${FIX}`)
  const run = startCli([...args, '--repeats', '2'], options)
  const base = await secondCall
  expect((await fetch(base)).status).toBe(401)
  run.kill('SIGKILL')
  await run
  await expect(fetch(base)).rejects.toThrow('fetch failed')
  expect(statuses()).toEqual(['passed'])
})
