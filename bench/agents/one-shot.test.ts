import { chmodSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder } from '../testing/scratch.js'
import { greeting } from '../testing/stub-model.js'
import { ContextOverflow } from '../model/index.js'
import { oneShotModel } from './one-shot.js'

function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

test('a command reads the prompt in a new, empty folder, and its usage is unavailable', async () => {
  const { chat } = oneShotModel({ command: 'ls -A; touch trace; cat' })
  const messages = [{ role: 'system', content: 'Be brief.' }, ...greeting.messages]
  await chat({ messages })
  expect(await chat({ messages })).toMatchObject({ text: 'Be brief.\n\nHello', usage: null, costUsd: null })
})

test('a command gets only the variables that are named, and a key that it prints is removed', async () => {
  setEnv({ OPENAI_API_KEY: 'sk-0123456789', OWN_KEY: 'own-0123456789' })
  const { chat } = oneShotModel({ command: 'echo "<$OPENAI_API_KEY> <$OWN_KEY>"', passEnv: ['OWN_KEY'] })
  expect((await chat(greeting)).text).toBe('<> <[redacted]>')
})

test.each([
  [{ command: 'echo Oops >&2; exit 3' }, 'provider', 'exited 3: Oops'],
  [{ command: 'no-such-program-here' }, 'spawn', 'not found'],
  [{ command: 'sleep 60', requestTimeout: 0.05 }, 'stalled', '0.05 s'],
])('%j is a %s fault', async (options, kind, words) => {
  await expect(oneShotModel(options).chat(greeting)).rejects.toMatchObject({
    kind,
    message: expect.stringContaining(words),
  })
})

function askClaude(result) {
  const bin = scratchFolder({
    claude: `#!/bin/sh\ncat <<END\n${JSON.stringify({ type: 'result', subtype: 'success', ...result })}\nEND\n`,
  })
  chmodSync(join(bin, 'claude'), 0o755)
  setEnv({ PATH: bin + delimiter + process.env.PATH, CLAUDECODE: '1' })
  return oneShotModel({ preset: 'claude', model: 'sonnet', env: {} }).chat(greeting)
}

test('claude is called blind, and its tokens and cost are read', async () => {
  const used = { inputTokens: 5, cacheReadInputTokens: 20, cacheCreationInputTokens: 75, outputTokens: 7, costUSD: 0.5 }
  expect(await askClaude({ result: '<$CLAUDECODE> $*', modelUsage: { 'claude-x': used } })).toMatchObject({
    text: '<> -p --tools  --setting-sources  --strict-mcp-config --no-session-persistence --output-format json --model sonnet',
    model: 'claude-x',
    usage: { prompt: 100, completion: 7, cached: 20 },
    costUsd: 0.5,
  })
})

test("claude's error is no answer, though its subtype says success", async () => {
  await expect(askClaude({ is_error: true, result: 'Not logged in' })).rejects.toMatchObject({ kind: 'auth' })
  await expect(askClaude({ is_error: true, result: 'Prompt is too long' })).rejects.toThrow(ContextOverflow)
})
