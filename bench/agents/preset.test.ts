import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { FIX, sumBench, testRig } from '../testing/intent-bench.js'
import { scratchFolder, writeFiles } from '../testing/scratch.js'
import { startProvider } from '../testing/stub-provider.js'

const CALL = `curl -s "$OPENAI_BASE_URL/responses" -H "authorization: Bearer $OPENAI_API_KEY" -d '{"model":"codex-model"}'`

/** Puts a stand-in for codex first on PATH. It leaves a mark when it runs. */
function standIn(env = {}) {
  const folder = scratchFolder()
  writeFiles(folder, { codex: `#!/bin/sh\ntouch ${folder}/ran\ncat - AGENTS.md > src/told.txt\n${FIX}\n${CALL}\n` })
  chmodSync(join(folder, 'codex'), 0o755)
  const variables = { PATH: `${folder}:${process.env.PATH}`, HOME: folder, OPENAI_API_KEY: 'dummy', ...env }
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  return { hasRun: () => existsSync(join(folder, 'ran')) }
}

test("a preset gets its own model and instruction file, behind a layer that uses the run's model", async () => {
  const stub = await startProvider(({ protocol }) => ({ text: protocol === 'responses' ? 'Fixed.' : 'Make sum add.' }))
  onTestFinished(() => stub.close())
  const codex = standIn(stub.env)
  const layer = async ({ request, chat }) => (await chat({ messages: [{ role: 'user', content: request }] })).text
  const instructions = join(scratchFolder({ 'rules.md': 'Use tabs.' }), 'rules.md')
  const arms = { X: { agent: 'codex', model: 'codex-model', layer, instructions } }
  const rig = await testRig(
    { tasks: sumBench(), arms, judge: false, sandbox: 'off' },
    { mock: false, model: 'run-model' },
  )
  const record = await rig.run('sum', 'X')
  expect(record).toMatchObject({ status: 'passed', model: 'codex-model', metrics: { agentTokens: 1050 } })
  expect(record.metrics.tokens).toBe(1050 + record.metrics.intentTokens)
  expect(JSON.stringify(stub.requests)).toContain('"model":"run-model"')
  expect(rig.attachment(record, 'diff.patch')).toContain('+Make sum add.Use tabs.')
  expect(rig.attachment(record, 'trajectory.json')).toContain('Fixed.')
  expect(codex.hasRun()).toBe(true)
})

test('the mock never launches a preset', async () => {
  const codex = standIn()
  const rig = await testRig({ tasks: sumBench(), arms: { X: { agent: 'codex' } }, sandbox: 'off' })
  expect(await rig.run('sum', 'X')).toMatchObject({
    mock: true,
    status: 'passed',
    settings: { agent: 'mock in place of codex' },
  })
  expect(codex.hasRun()).toBe(false)
})

test('a preset that is not installed stops the run before it starts', async () => {
  standIn({ PATH: scratchFolder() })
  await expect(testRig({ tasks: sumBench(), arms: { X: { agent: 'codex' } } }, { mock: false })).rejects.toThrow(
    'codex is not on PATH',
  )
})
