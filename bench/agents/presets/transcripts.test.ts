import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { packagePath } from '../../files/package.js'
import { aider } from './aider.js'
import { claude } from './claude.js'
import { codex } from './codex.js'
import { gemini } from './gemini.js'
import { opencode } from './opencode.js'
import { judgeRun, totalOf } from './outcome.js'

// What the real programs printed against a stub that billed each call 1,000 prompt and 50 completion tokens.
const captured = (name) => JSON.parse(readFileSync(packagePath('fixtures/agents', `${name}.json`), 'utf8'))
const presets = { codex, claude, opencode, gemini, aider }
const printed = (stdout, stderr = '') => ({ stdout, stderr, log: '', exitCode: 1 })

function outcome(name, output) {
  try {
    return judgeRun(name, presets[name], presets[name].read(output), output).unfinished ? 'miss' : 'judged by its tree'
  } catch (error) {
    return error.kind
  }
}

test.each([
  ['claude', 2, 2, [], 0.00642],
  ['opencode', 2, 2, ['bash'], 0.0055],
  ['gemini', 2, 2, ['run_shell_command'], 0.00305],
])(
  'without the gateway, a good run of %s gives its tokens, cost, turns and steps',
  (name, calls, turns, tools, costUsd) => {
    const { steps, uses, ...rest } = presets[name].read(captured(name).ok)
    expect(rest).toEqual({ turns, ending: { kind: 'finished' } })
    expect(totalOf(uses, 'gpt-4o', undefined)).toMatchObject({
      usage: { prompt: 1000 * calls, completion: 50 * calls },
      costUsd: expect.closeTo(costUsd, 9),
    })
    const made = steps.flatMap((step) => step.tool_calls ?? [])
    const answered = steps.flatMap((step) => step.observation?.results ?? [])
    expect(made.map((call) => call.function_name)).toEqual(tools)
    expect(answered.map((result) => result.source_call_id)).toEqual(made.map((call) => call.tool_call_id))
    expect(steps.some((step) => step.message.includes('Fixed the index.'))).toBe(true)
  },
)

const expected = { auth: 'auth', quota: 'quota', rejected: 'provider', overflow: 'miss', ok: 'judged by its tree' }

test.each(Object.keys(presets).flatMap((name) => Object.keys(captured(name)).map((run) => [name, run, expected[run]])))(
  "%s's %s run is %s",
  (name, run, kind) => {
    expect(outcome(name, captured(name)[run])).toBe(kind)
  },
)

test('a figure that the output does not hold is unavailable, never 0', () => {
  const { stdout } = captured('opencode').ok
  const totalFor = (text, model) => totalOf(opencode.read(printed(text)).uses, model, undefined)
  expect(totalFor(stdout, 'unheard-of')).toMatchObject({ usage: { prompt: 2000 }, costUsd: null })
  expect(totalFor(stdout.replace('"tool":"bash"', '"tool":"task"'), 'gpt-4o')).toEqual({ usage: null, costUsd: null })
  expect(totalFor(stdout.replace(/"(input|read)":\d+/g, '"$1":0'), 'gpt-4o')).toEqual({ usage: null, costUsd: null })
})

test('an error that the agent overcame is no fault', () => {
  const reconnecting = '{"type":"error","message":"Reconnecting... 1/5 (status 500)"}\n'
  expect(outcome('codex', printed(reconnecting))).toBe('provider')
  expect(outcome('codex', printed(reconnecting + captured('codex').ok.stdout))).toBe('judged by its tree')
  const limited = 'litellm.RateLimitError: slow down\n'
  expect(outcome('aider', printed(captured('aider').ok.stdout + limited))).toBe('provider')
  expect(outcome('aider', printed(limited + captured('aider').ok.stdout))).toBe('judged by its tree')
})

test("an error in opencode's log counts until an event follows it", () => {
  const log = 'timestamp=2026-12-25T13:04:28.012Z level=ERROR message="stream error" error.error="Overloaded"\n'
  const endingAfter = (time) =>
    opencode.read({ ...printed(JSON.stringify({ type: 'step_start', timestamp: Date.parse(time) })), log }).ending
  expect(endingAfter('2026-12-25T13:04:00Z')).toEqual({ kind: 'error', message: 'Overloaded' })
  expect(endingAfter('2026-12-25T13:05:00Z')).toEqual({ kind: 'unknown' })
})

test("claude's own turn limit is a miss", () => {
  expect(outcome('claude', printed('{"type":"result","subtype":"error_max_turns","is_error":true}'))).toBe('miss')
})

test("gemini's single JSON report is read too, from either stream", () => {
  const tokens = { prompt: 90, candidates: 6, total: 100, cached: 0 }
  const report = JSON.stringify({ response: 'Done', stats: { models: { flash: { tokens } } } }, null, 2)
  expect(gemini.read(printed(report))).toMatchObject({
    steps: [{ message: 'Done' }],
    uses: [{ model: 'flash', usage: { prompt: 90, completion: 10 } }],
  })
  const failure = JSON.stringify({ error: { type: 'Error', message: 'Bad request', code: 400 } }, null, 2)
  expect(outcome('gemini', printed('', `Warning: colours\n${failure}`))).toBe('provider')
})

const claudeFails = (result) => ({ type: 'result', subtype: 'success', is_error: true, result })
const codexFails = (message) => ({ type: 'turn.failed', error: { message } })

test.each([
  ['claude', claudeFails("API Error: Claude's response exceeded the 32000 output token maximum."), 'miss'],
  ['claude', claudeFails("You've hit your 5-hour limit"), 'quota'],
  ['codex', codexFails('stream disconnected: Incomplete response returned, reason: max_output_tokens'), 'miss'],
  ['codex', codexFails('Your workspace is out of credits.'), 'quota'],
  ['codex', codexFails('You hit your spend cap set by the owner of your workspace.'), 'quota'],
  ['gemini', { type: 'result', status: 'error', stats: { models: {} } }, 'provider'],
])('%s, ending with %j, is a %s', (name, event, kind) => {
  expect(outcome(name, printed(JSON.stringify(event)))).toBe(kind)
})

test('the price that claude makes up for an unknown model is not taken', () => {
  const modelUsage = { 'local-7b': { inputTokens: 10, outputTokens: 1, costUSD: 5 } }
  const { uses } = claude.read(printed(JSON.stringify({ type: 'result', modelUsage })))
  expect(totalOf(uses, undefined, undefined)).toMatchObject({ usage: { prompt: 10 }, costUsd: null })
})
