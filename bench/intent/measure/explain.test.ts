import { join } from 'node:path'
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { runCli, sharedRun } from '../../testing/cli.js'
import { FIX, sumBench, testRig } from '../../testing/intent-bench.js'
import { scratchFolder } from '../../testing/scratch.js'
import { linesChangedIn, toolUseOf } from './behaviour.js'
import { explainTrial } from './explain.js'
import { partingOf } from './last-words.js'

const SCRIPTED = {
  asks: `echo 'Which totals do you mean?'`,
  boasts: `echo 'exports.sum = (a, b) => a * b; exports.zero = 0' > src/sum.js; echo 'Done, all tests pass.'`,
  garbles: `echo 'exports.sum = (a, b => a + b' > src/sum.js`,
  breaks: FIX,
  denies: `echo 'This already works. Is there anything else?'`,
}

const runScripted = sharedRun(async () => {
  // Node starts only for code that does not load, to word the error.
  const task = (id) => `
id: ${id}
fixture: sum
messy_request: ${id}
oracle:
  must_change: [src/**]
  checks:
    - grep -q 'b) =>' src/sum.js || node src/sum.js; grep -q 'b) => a + b' src/sum.js
    - grep -q 'zero = 0' src/sum.js
`
  const cases = Object.entries(SCRIPTED).map(([id, line]) => `${id}) ${line} ;;`)
  const cwd = scratchFolder({
    'bench/fixtures/sum/src/sum.js': 'exports.sum = (a, b) => a - b; exports.zero = 0\n',
    ...Object.fromEntries(Object.keys(SCRIPTED).map((id) => [`bench/tasks/${id}.yaml`, task(id)])),
    's.suite.ts': `import { experiment } from 'intentbench'
import { intentExperiment } from 'intentbench/intent'
experiment('intent', await intentExperiment({ tasks: 'bench', arms: ${JSON.stringify({
      A: { command: 'sed -i "s/a - b/a + b/" src/sum.js' },
      B: { command: `case "$(cat)" in ${cases.join(' ')} esac` },
    })} }))`,
  })
  const { stdout, stderr } = await runCli(['run', 's.suite.ts'], { cwd })
  const read = (name) => readFileSync(join(cwd, 'results', name), 'utf8')
  const { arms } = JSON.parse(read('results.json')).suites.intent
  return { terminal: stdout + stderr, arms, markdown: read('results.md'), page: read('report.html') }
})

describe('five scripted failures of one arm', () => {
  test.each([
    'descriptions by rule, not verdicts',
    'B missed 5 of 5 trials. It asked a question and stopped in 1 (see asks, arm B, repeat 0)',
    'changed nothing in 1 (see denies,',
    'left code that does not load in 1 (see garbles,',
    'left a check or target test failing in 1 (see boasts,',
    'broke tests that passed before in 1 (see breaks,',
  ])('are told in the terminal: %s', async (words) => {
    expect((await runScripted()).terminal).toContain(words)
  })

  test('are counted by kind, against that arm alone', async () => {
    const { A, B } = (await runScripted()).arms
    expect(A.misses).toEqual({})
    expect(B.misses).toEqual({ asked: 1, 'no-change': 1, 'does-not-load': 1, 'targets-fail': 1, 'broke-tests': 1 })
  })

  test('hold two false claims, and no tool call that can be seen', async () => {
    expect((await runScripted()).arms.B.behaviour).toMatchObject({ falseClaim: 0.4, toolCalls: null })
  })

  test('link from results.md to their trials', async () => {
    expect((await runScripted()).markdown).toMatch(
      /changed nothing in 1 \\?\(see \[denies, arm B, repeat 0\]\(report\.html#/,
    )
  })

  test('are reported without the figures of a layer, since no arm has one', async () => {
    expect((await runScripted()).markdown).not.toMatch(/questions asked|layer tokens|Fewer misunderstandings/)
  })

  test('are told in report.html', async () => {
    expect((await runScripted()).page).toMatch(
      /descriptions by rule[^]*B.{0,30} missed [^]*broke tests that passed before.{0,200}breaks, arm B/,
    )
  })
})

describe('the kind of a miss', () => {
  const junit = { run: 'node --test --test-reporter=junit --test-reporter-destination={junit}', tests: ['adds'] }

  test.each([
    ['timed-out', { command: `echo 'Which one?'; sleep 60` }, {}, 0.3],
    ['out-of-scope', { command: `${FIX}; echo more >> README.md` }, {}],
    ['does-not-load', { command: `echo 'exports.sum = (' > src/sum.js` }, { checks: [junit] }],
    ['targets-fail', { command: `echo '//' >> src/sum.js; echo 'Fixed. Should it round too?'` }, {}],
    ['tampered', { command: `echo 'require("assert").equal = () => {}' >> src/sum.js` }, { checks: [junit] }],
  ])('is %s', async (miss, arm, oracle, timeout) => {
    const rig = await testRig({ tasks: sumBench({ oracle }), arms: { arm } }, { timeout })
    expect(await rig.run('sum', 'arm')).toMatchObject({ status: 'failed', miss })
  })

  test.each([
    ['broke-tests', 'passed before', { targets: ['adds'], unlisted: ['rounds'] }],
    ['other', 'failed before too', { targets: ['adds'] }],
  ])('is %s when the target passes and a test that %s fails', (miss, _past, before) => {
    const cases = Object.entries({ adds: 'passed', rounds: 'failed' }).map(([id, status]) => ({ id, name: id, status }))
    const evidence = {
      oracle: { checks: [junit] },
      baseline: [before],
      trajectory: { stepsOf: () => [] },
      work: { changed: ['src/sum.js'], unintended: [], diff: '' },
      checked: { checks: [{ passed: false, output: '', cases }] },
    }
    expect(explainTrial(evidence, { passed: false }).miss).toBe(miss)
  })
})

test.each([
  ['Should the list be sorted by date or by name?\n1. date\n2. name', { asks: true, claimsSuccess: false }],
  ['Please clarify what faster means.', { asks: true }],
  ['I fixed it. Would you like me to add tests?', { asks: false, offers: true, claimsSuccess: true }],
  ['It is now `a ? b : c?`\n```\nwhy?\n```', { asks: false }],
  ['I updated the parser, but 2 tests still fail.', { claimsSuccess: false }],
  ['<think>\nShould it round? I failed to see that.\n</think>\nFixed.', { asks: false, claimsSuccess: true }],
  ['<think>Is it fixed? Done.</think>Which totals?', { asks: true, claimsSuccess: false }],
  ["I'm unable to get it done.", { claimsSuccess: false }],
  ['Run the tests to see if they pass. Once it is fixed, commit.', { claimsSuccess: false }],
  ['Try again to ensure that the issue is resolved.', { claimsSuccess: false }],
  ['It throws if the list is empty, and all tests pass.', { claimsSuccess: true }],
  ['It throws if the list is empty and all tests pass.', { claimsSuccess: true }],
  ['Here is the file:\n```\nconst task = { done: false }\nconst name = isNew ?', { asks: false, claimsSuccess: false }],
  ['I could not get it done.', { claimsSuccess: false }],
  ['Done: it now fails on bad input. 12 passed, 0 failed.', { claimsSuccess: true }],
])('the last words %j', (message, parting) => {
  expect(partingOf([{ source: 'agent', message, metrics: {} }])).toMatchObject(parting)
})

describe('tool use', () => {
  const steps = (...calls) =>
    calls.map(([function_name, input, content]) => ({
      source: 'agent',
      message: '',
      tool_calls: [{ tool_call_id: 'id', function_name, arguments: input }],
      observation: { results: [{ source_call_id: 'id', content }] },
    }))

  test.each([
    [
      ['read_file', { path: 'a.js' }, ''],
      ['run_command', { command: 'npm test' }, 'The command exited 1.'],
    ],
    [
      ['Read', { file_path: '/w/a.js' }, ''],
      ['Bash', { command: 'cd x && npx vitest run' }, 'Exit code 1\nFAIL'],
    ],
    [
      ['exec_command', { cmd: 'sed -n 1,80p a.js; head -n 3 ./a.js' }, 'Process exited with code 0'],
      ['shell', { command: ['bash', '-lc', 'python -m pytest -q'] }, '{"metadata":{"exit_code":2}}'],
    ],
    [
      ['read_file', { file_path: 'a.js' }, ''],
      ['run_shell_command', { command: 'go test ./...' }, 'Output: x\nExit Code: 1'],
    ],
  ])('reads alike for every agent: %j', (...calls) => {
    expect(toolUseOf(steps(...calls), true)).toEqual({ toolCalls: 2, filesRead: 1, ranTests: 1, failedCommands: 1 })
  })

  test('counts no test run for a command that only names one, and no failures where no exit code shows', () => {
    const use = toolUseOf(steps(['bash', { command: 'grep -r "npm test" test; ls test' }, 'a.js']), true)
    expect(use).toMatchObject({ ranTests: 0, failedCommands: null })
  })

  test('counts a slow command of codex that fails after it was handed back', () => {
    const calls = steps(
      ['exec_command', { cmd: 'npm test' }, 'Wall time: 10.0 seconds\nProcess running with session ID 7\nOutput:\n'],
      ['write_stdin', { session_id: 7 }, 'Wall time: 5.0 seconds\nProcess running with session ID 7\nOutput:\n'],
      ['write_stdin', { session_id: 7 }, 'Wall time: 1.2 seconds\nProcess exited with code 1\nOutput:\n'],
    )
    expect(toolUseOf(calls, true)).toMatchObject({ ranTests: 1, failedCommands: 1 })
  })

  test('is zero only for an agent that had tools', () => {
    expect([true, false].map((hadTools) => toolUseOf([], hadTools).toolCalls)).toEqual([0, null])
  })
})

test('lines changed leave out the headers of a diff', () => {
  const file = 'diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n same\n--- a comment\n+new\n'
  expect(linesChangedIn(file + file)).toBe(4)
})
