import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, onTestFinished, test } from 'vitest'
import { packagePath } from '../../files/package.js'
import { cleanEnv, runCli, sharedRun } from '../../testing/cli.js'
import { scratchFolder } from '../../testing/scratch.js'
import { startStub } from '../../testing/stub-server.js'
import { sha256 } from '../../text/hash.js'
import { engineFor } from '../runner.js'
import { selectSpecs } from '../select.js'
import { assessAll } from '../subject.js'

/** A user's project, with intentbench installed and an engine that knows only MUST. */
function project() {
  const cwd = scratchFolder({ 'package.json': '{"type": "module"}' })
  cpSync(packagePath('fixtures/specs'), cwd, { recursive: true })
  const read = (path: string) => readFileSync(join(cwd, path), 'utf8')
  return { cwd, read, json: (path: string) => JSON.parse(read(path)) }
}

function install(cwd: string) {
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(packagePath(), join(cwd, 'node_modules/intentbench'))
  symlinkSync(packagePath('node_modules/vitest'), join(cwd, 'node_modules/vitest'))
}

async function runGenerated(cwd: string, env: Record<string, string> = {}) {
  const args = [packagePath('node_modules/vitest/vitest.mjs'), 'run', '--reporter=json', '--pool=threads']
  const { stdout } = await execa(process.execPath, args, { cwd, env: cleanEnv(env), extendEnv: false, reject: false })
  const { numPassedTests: passed, numFailedTests: failed, numPendingTests: skipped } = JSON.parse(stdout)
  return { passed, failed, skipped }
}

const edit = (from: string, to: string) =>
  `engine/engine.mjs\n<<<<<<< SEARCH\n${from}\n=======\n${to}\n>>>>>>> REPLACE\n`
const FAULTY = String.raw`  return /\bMUST\b/.test(sentence)`
const LEARN = [
  'learn',
  'webhooks.md',
  '--engine',
  'node engine/engine.mjs',
  '--gap-map',
  'engine/gap-map.yaml',
  '--max-iterations',
  '1',
  '--json',
]

const tried = sharedRun(async () => {
  const { cwd, read, json } = project()
  install(cwd)
  // The first raises the score too, but loses a requirement that the engine had.
  const replies = [
    edit(FAULTY, String.raw`  return /\b(MUST|SHOULD|MAY)\b/.test(sentence) && !sentence.includes('outcome')`),
    edit(FAULTY, String.raw`  return /\b(MUST|SHOULD|MAY)\b/.test(sentence)`),
  ]
  const stub = await startStub({ reply: (_body, index) => replies[index] })
  onTestFinished(stub.close)
  const env = {
    SHIELDCRAFT_LLM_ENDPOINT: `${stub.url}/chat/completions`,
    SHIELDCRAFT_LLM_API_KEY: 'dummy-key-for-the-stub',
    OPENAI_API_KEY: 'dummy-key-for-another-host',
  }
  const original = read('engine/engine.mjs')
  const result = await runCli([...LEARN, '--ai-mode', '--try'], { cwd, env })
  const isUnchanged = read('engine/engine.mjs') === original
  const tests = await runGenerated(cwd, { INTENTBENCH_TARGETS: '1' })
  await execa('git', ['apply', 'learning_artifacts/iter_001/suggestion_2.patch'], { cwd })
  const [patched] = await assessAll(
    selectSpecs([join(cwd, 'webhooks.md')]),
    engineFor('node engine/engine.mjs', { cwd }),
  )
  const { suggestions } = json('learning_artifacts/iter_001/ai_suggestions.json')
  const testSource = read('generated/specs/webhooks.md.test.ts')
  return { result, requests: stub.requests, suggestions, isUnchanged, testSource, tests, patched }
})

describe('learn --ai-mode --try', () => {
  test('exits 0 with gaps, and leaves the engine as it is', async () => {
    expect(await tried()).toMatchObject({ result: { exitCode: 0, stderr: '' }, isUnchanged: true })
  })

  test('gives its own endpoint only its own key', async () => {
    const keys = (await tried()).requests.map(({ headers }) => headers.authorization)
    expect(keys).toEqual(Array(2).fill('Bearer dummy-key-for-the-stub'))
  })

  test('shows the model the function behind a gap', async () => {
    expect((await tried()).requests[0].body.messages[1].content).toContain(FAULTY)
  })

  test('offers only the suggestion that breaks no guard', async () => {
    expect((await tried()).suggestions).toMatchObject([
      {
        attempt: { offered: false, patch: null, reason: expect.stringContaining('fails 1 guard'), score_after: 0.6375 },
      },
      { attempt: { offered: true, patch: 'suggestion_2.patch', score_before: 0.575, score_after: 1 } },
    ])
  })

  test('writes a patch that git applies, and that gives the promised score', async () => {
    expect((await tried()).patched.evaluation.score).toBe(1)
  })

  test("writes tests that run in the user's project, with green guards and red targets", async () => {
    const { testSource, tests } = await tried()
    expect(testSource).toContain("from 'intentbench/specs'")
    expect(tests).toEqual({ passed: 6, failed: 2, skipped: 0 })
  })
})

test('checklist prints Markdown in which a spec stays text, and writes its files', async () => {
  const { cwd, read, json } = project()
  writeFileSync(join(cwd, 'a.md'), '\uFEFF# Tags\r\n\r\nA page MUST NOT run `<b>` or &lt;script&gt;.\r\n')
  const { stdout, exitCode } = await runCli(['checklist', 'a.md', '--out', 'out'], { cwd })
  expect(exitCode).toBe(0)
  expect(stdout).toContain('- [ ] **P0** Ensure that a page will not run `<b>` or &lt;script&gt;. (`item-')
  expect(readdirSync(join(cwd, 'out'))).toHaveLength(7)
  expect(json('out/manifest.json').files['checklist.json']).toBe(sha256(read('out/checklist.json')))
  expect(json('out/checklist_sufficiency.json')).toMatchObject({ reference: 'scanned', complete_pct: 1 })
})

test('fuzz exits 1 on a failure, and writes tests for its seeds', async () => {
  const { cwd, read } = project()
  const { stdout, exitCode } = await runCli(
    ['fuzz', '--n', '2', '--seed', '7', '--engine', 'echo [] #', '--gen-tests', '--json'],
    { cwd },
  )
  expect(exitCode).toBe(1)
  expect(JSON.parse(stdout)).toMatchObject({ total: 2, passed: 0, failures: [{ seed: 7 }, { seed: 8 }] })
  expect(read('generated/fuzz/seeds.test.ts')).toContain('Array.from({ length: 2 }, (_, index) => 7 + index)')
})
