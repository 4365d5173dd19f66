import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { loadPool } from '../edits/battery/pool.js'
import { mockTeacher } from '../edits/dataset/mock.js'
import { EXAMPLE_VERSION } from '../edits/prompts.js'
import { Journal } from '../experiment/store/journal.js'
import { packagePath } from '../files/package.js'
import { CAP_PROJECT } from '../testing/audit-project.js'
import { runCli, startCli } from '../testing/cli.js'
import { armOf } from '../testing/records.js'
import { scratchRepository } from '../testing/repository.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'
import { startStub } from '../testing/stub-server.js'

const CONFIG = {
  'intentbench.config.mjs': 'export default { prices: { own: { input: 1e6, output: 0 } }, extraBody: { top_k: 7 } }',
}

/** Each call costs $30 by the config's prices. */
async function serve(say) {
  const usage = { prompt_tokens: 30, completion_tokens: 1 }
  const stub = await startStub({
    reply: async (body, index) => ({ body: { choices: [{ message: { content: await say(body, index) } }], usage } }),
  })
  onTestFinished(stub.close)
  return { requests: stub.requests, env: { ...stub.env, OPENAI_MODEL: 'own' } }
}

const read = (...path) => readFileSync(join(...path), 'utf8')

const commands = {
  audit: {
    args: ['AUTH-001', '--no-execute', '--concurrency', '1'],
    folder: () => scratchFolder(CAP_PROJECT),
    say: () => 'The system shall do it.',
    calls: 2,
    kept: (cwd) => readdirSync(join(cwd, '.intentbench/audit/cache')).length / 2,
  },
  dataset: {
    args: ['--replay', 'replay.jsonl', '--concurrency', '1'],
    folder() {
      const line = (content) => ({ messages: ['user', 'assistant'].map((role) => ({ role, content })) })
      const lines = Array.from({ length: 30 }, (_, index) => JSON.stringify(line(`question ${index}`)))
      const cwd = scratchFolder({ 'replay.jsonl': lines.join('\n') })
      const detail = {
        schemaVersion: 1,
        model: 'm',
        format: 'udiff',
        exampleVersion: EXAMPLE_VERSION,
        pool: loadPool().hash,
        replies: [],
        reminders: 0,
        errorClass: 'SEMANTIC-DRIFT',
      }
      const journal = new Journal(join(cwd, 'results'))
      for (const record of armOf('udiff', ['FFF'], { suite: 'edits', detail })) journal.append({ record })
      journal.close()
      return cwd
    },
    say: ({ messages }, index) => mockTeacher({ messages, purpose: index === 0 ? 'task' : 'edit' }),
    calls: 2,
    kept: (cwd) => JSON.parse(read(cwd, 'dataset.manifest.json')).new,
  },
  learn: {
    args: ['webhooks.md', '--engine', 'node engine/engine.mjs', '--gap-map', 'engine/gap-map.yaml', '--ai-mode'],
    folder() {
      const cwd = scratchFolder()
      cpSync(packagePath('fixtures/specs'), cwd, { recursive: true })
      return cwd
    },
    say: () => 'Try this.',
    calls: 1,
    kept(cwd) {
      const file = readdirSync(cwd, { recursive: true }).find((path) => path.endsWith('ai_suggestions.json'))
      return JSON.parse(read(cwd, file)).suggestions.filter(({ suggestion }) => suggestion !== null).length
    },
  },
  mine: {
    args: ['--test', 'sh run.sh', '--sandbox', 'off', '--reword'],
    folder() {
      const { root, commit } = scratchRepository()
      commit('Start', { 'run.sh': 'for file in test/*.sh; do sh $file || exit 1; done', 'test/a.sh': 'true' })
      for (const name of ['b', 'c'])
        commit(`Add ${name}`, { [`${name}.js`]: name, [`test/${name}.sh`]: `test -f ${name}.js` })
      return root
    },
    say: () =>
      JSON.stringify({ vagueRequest: 'Add it.', answer: 'A file.', questionNecessary: false, rubric: ['Done.'] }),
    calls: 1,
    kept: (cwd) => readdirSync(join(cwd, 'benchmark/tasks')).filter((name) => /\.(?:json|yaml)$/.test(name)).length,
  },
}

describe.each(Object.entries(commands))('%s', (name, command) => {
  const { args, calls } = command
  function project() {
    const cwd = command.folder()
    writeFiles(cwd, CONFIG)
    return cwd
  }

  test("stops at its budget, by the config's prices, and keeps what was finished", async () => {
    const cwd = project()
    const { env, requests } = await serve(command.say)
    const { exitCode, stderr } = await runCli([name, ...args, '--budget-usd', String(30 * calls)], { cwd, env })
    expect(stderr).toContain(`Stopped: the budget of $${30 * calls} is spent`)
    expect(exitCode).toBe(3)
    expect(requests.map(({ body }) => body.top_k)).toEqual(Array(calls).fill(7))
    expect(command.kept(cwd)).toBe(1)
  })

  test('spends nothing without consent', async () => {
    const { env, requests } = await serve(command.say)
    const { exitCode, stderr } = await runCli([name, ...args], { cwd: project(), env })
    expect(stderr).toContain('is over $25. Add --yes to run anyway, or set --budget-usd.')
    expect([exitCode, requests.length]).toEqual([2, 0])
  })

  test('keeps what was finished after Ctrl-C', async () => {
    const cwd = project()
    const { env } = await serve((body, index) =>
      index < calls ? command.say(body, index) : new Promise(() => child.kill('SIGINT')),
    )
    const child = startCli([name, ...args, '--yes'], { cwd, env })
    const { exitCode, stderr } = await child
    expect(stderr).toContain('Interrupted. What was finished is kept.')
    expect([exitCode, command.kept(cwd)]).toEqual([130, 1])
  })
})

// The commands share one meter, which the tests above show that each of them uses.
test('nothing is spent on a budget without a price', async () => {
  const { args, folder, say } = commands.audit
  const { env, requests } = await serve(say)
  const { exitCode, stderr } = await runCli(['audit', ...args, '--budget-usd', '1'], { cwd: folder(), env })
  expect(stderr).toContain('--budget-usd cannot be enforced: the price of own is unknown.')
  expect([exitCode, requests.length]).toEqual([2, 0])
})
