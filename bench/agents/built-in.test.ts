import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { Fault } from '../files/errors.js'
import { ContextOverflow } from '../model/index.js'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { scratchFolder } from '../testing/scratch.js'

const call = (name, input = {}) => ({ name, arguments: input })
const fix = call('write_file', { path: 'src/sum.js', content: 'exports.sum = (a, b) => a + b\n' })

/** Plays the turns in order, and then calls `done`. */
async function play(turns, { files = {}, arm = {}, ...options } = {}) {
  const requests = []
  const script = (request) => {
    const turn = turns[requests.push(request) - 1] ?? [call('done')]
    if (turn instanceof Error) throw turn
    return typeof turn === 'string' ? turn : { toolCalls: turn }
  }
  const rig = await testRig({ tasks: sumBench({}, files), arms: { A: arm }, judge: false, ...options }, { script })
  const record = await rig.run('sum', 'A')
  const results = requests.at(-1).messages.flatMap((message) => (message.role === 'tool' ? message.content : []))
  return { record, requests, results, file: (name) => rig.attachment(record, name) }
}

test('gets the request verbatim and the five tools', async () => {
  const { requests, record } = await play([[fix]])
  expect(requests[0].messages[1]).toEqual({ role: 'user', content: 'the totals are off' })
  expect(requests[0].tools.map(({ name }) => name)).toEqual([
    'read_file',
    'write_file',
    'list_files',
    'run_command',
    'done',
  ])
  expect(record).toMatchObject({ status: 'passed', metrics: { turns: 2, intentTokens: 0, questionAsked: null } })
  expect(record.metrics.agentTokens).toBeGreaterThan(0)
  expect(record.metrics.tokens).toBe(record.metrics.agentTokens)
})

test('reads, lists and runs, with nothing in the results that differs between runs', async () => {
  const { results } = await play([
    [
      call('list_files'),
      call('list_files', { path: 'src' }),
      call('read_file', { path: './README.md' }),
      call('run_command', { command: `pwd; echo '# duration_ms 12.5'; echo '1 passed in 0.02s'; exit 2` }),
    ],
  ])
  expect(results).toEqual([
    '.gitignore\nREADME.md\npackage.json\nsrc/sum.js\ntest/sum.test.js',
    'src/sum.js',
    'Adds numbers.\n',
    'The command exited 2.\n.\n1 passed',
  ])
})

test('reads a long file in pages', async () => {
  const files = { 'fixtures/sum/long.txt': `${'a'.repeat(40_000)}end` }
  const { results } = await play(
    [[call('read_file', { path: 'long.txt' }), call('read_file', { path: 'long.txt', offset: 40_000 })]],
    { files },
  )
  expect(results[0]).toMatch(/a\n\[3 more characters: read again with offset 40000\]$/)
  expect(results[1]).toBe('end')
})

test('file tools stay inside the copy, links included', async () => {
  const outside = scratchFolder({ 'secret.txt': 'SECRET' })
  const { results } = await play([
    [call('run_command', { command: `ln -s ${outside} out; ln -s ${outside}/new.txt dangling` })],
    [
      call('read_file', { path: join(outside, 'secret.txt') }),
      call('read_file', { path: 'out/secret.txt' }),
      call('list_files', { path: '..' }),
      call('write_file', { path: 'out/new.txt', content: 'x' }),
      call('write_file', { path: 'dangling', content: 'x' }),
    ],
  ])
  expect(results.slice(1)).toEqual(
    Array(5).fill(expect.stringMatching(/^Error: .* leads outside .* list_files shows them/)),
  )
  expect(existsSync(join(outside, 'new.txt'))).toBe(false)
})

test('every bad call is answered, and the agent goes on', async () => {
  const bad = [
    call('teleport'),
    call('read_file', { path: 7 }),
    call('read_file', { path: 'absent.js' }),
    call('read_file', { path: 'pipe' }),
    call('write_file', { path: 'README.md/x', content: '' }),
    call('list_files', { path: 'README.md' }),
    call('run_command', { command: 'echo \0' }),
    call('run_command', { command: 'x'.repeat(200_000) }),
  ]
  const run = (command) => call('run_command', { command })
  const { results, record } = await play([[run('mkfifo pipe')], bad, [run(`rm pipe; ${FIX}`)]])
  expect(results.slice(1, -1)).toEqual(bad.map(() => expect.stringMatching(/^Error: /)))
  expect(record.status).toBe('passed')
})

test('a command that hangs or floods is cut, and the agent is told', async () => {
  const { results } = await play([[call('run_command', { command: 'yes' })]], { commandTimeout: 0.2 })
  expect(results[0]).toMatch(/^The command timed out after 0.2 s/)
  expect(results[0].length).toBeLessThan(17_000)
})

test('a reply with no tool call ends the work, which is judged as it stands', async () => {
  expect((await play([[fix], 'Fixed.'])).record).toMatchObject({ status: 'passed', metrics: { turns: 2 } })
  expect((await play(['Which totals?'])).record.reason).toMatch(/^The agent called no tool/)
})

test.each([
  ['the turn limit', Array.from({ length: 20 }, () => [fix]), 12, 'after 12 turns'],
  ['a context overflow', [[fix], new ContextOverflow('The context overflowed.')], 1, 'overflowed'],
])('%s fails the trial, and keeps its evidence', async (_, turns, taken, reason) => {
  const { record, file } = await play(turns)
  expect(record).toMatchObject({ status: 'failed', metrics: { checksPass: 1, turns: taken } })
  expect(record.reason).toContain(reason)
  expect(file('diff.patch')).toContain('a + b')
})

test("a provider's fault is no miss", async () => {
  const { record } = await play([[fix], new Fault('provider', 'down')])
  expect(record).toMatchObject({ status: 'errored', fault: 'provider', metrics: { checksPass: null } })
})

test('the trajectory is ATIF, with each result beside its call', async () => {
  const trajectory = JSON.parse((await play([[fix]])).file('trajectory.json'))
  const { steps, final_metrics } = trajectory
  expect(trajectory).toMatchObject({
    schema_version: 'ATIF-v1.8',
    agent: { name: 'built-in' },
    notes: expect.stringMatching(/^MOCK/),
  })
  expect(steps.map(({ step_id, source }) => `${step_id} ${source}`)).toEqual([
    '1 system',
    '2 user',
    '3 agent',
    '4 agent',
  ])
  expect(steps[2].observation.results).toEqual([
    { source_call_id: steps[2].tool_calls[0].tool_call_id, content: 'Wrote src/sum.js.' },
  ])
  expect(final_metrics.total_prompt_tokens).toBe(steps[2].metrics.prompt_tokens + steps[3].metrics.prompt_tokens)
  expect(final_metrics).not.toHaveProperty('total_cost_usd')
  expect(trajectory.extra.diff).toContain('a + b')
})

const instructed = () => ({
  prompt: 'Be brief.',
  instructions: join(scratchFolder({ 'AGENTS.md': 'Use tabs.' }), 'AGENTS.md'),
})

test("an instruction file is in the prompt and in the copy, and is no change of the agent's", async () => {
  const arm = instructed()
  const kept = await play([[fix, call('run_command', { command: 'cat AGENTS.md; git status --short' })]], { arm })
  expect(kept.requests[0].messages[0].content).toMatch(/^Be brief\.[^]*Use tabs\./)
  expect(kept.results[1]).toBe('The command exited 0.\nUse tabs. M src/sum.js')
  expect(kept.record).toMatchObject({ status: 'passed', detail: { changed: ['src/sum.js'] } })
})

test('an edit to the instruction file is an unintended change', async () => {
  const arm = instructed()
  const edited = await play([[fix, call('write_file', { path: 'AGENTS.md', content: 'Anything goes.' })]], { arm })
  expect(edited.record.detail.unintended).toEqual(['AGENTS.md'])
})

describe('with an edit tool', () => {
  const edit = (search) =>
    call('edit', {
      edit: `src/sum.js\n\`\`\`\n<<<<<<< SEARCH\n${search}\n=======\nexports.sum = (a, b) => a + b\n>>>>>>> REPLACE\n\`\`\`\n`,
    })
  const [right, wrong] = [edit('exports.sum = (a, b) => a - b'), edit('no such line')]
  const options = { editTool: 'search-replace' }

  test('a refused edit is explained and counted, and the next is applied', async () => {
    const { results, record } = await play([[wrong], [right]], options)
    expect(results).toEqual([expect.stringMatching(/^Your edit was refused/), 'Edited src/sum.js.'])
    expect(record).toMatchObject({ status: 'passed', metrics: { editRepairs: 1 }, settings: options })
  })

  test('the fourth faulty edit fails the trial', async () => {
    const { record } = await play([[fix], [wrong, wrong, wrong, wrong]], options)
    expect(record).toMatchObject({ status: 'failed', metrics: { editRepairs: 4, checksPass: 1 } })
  })
})
