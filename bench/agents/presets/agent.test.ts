import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { InputError } from '../../files/errors.js'
import { scratchFolder } from '../../testing/scratch.js'
import { prepareTemplate } from '../../workspace/index.js'
import { presetAgent } from './agent.js'

const KEYS = { OPENAI_API_KEY: 'sk-openai-0001', ANTHROPIC_API_KEY: 'sk-anthropic-0002', GEMINI_API_KEY: 'gemini-0003' }
const SAYS = (text) => `echo '${JSON.stringify({ type: 'text', part: { text } })}'`

/** Runs a preset on a shell script that stands in for its program. */
async function standIn(name, script, { env = KEYS, model, homeFiles, controller = new AbortController() } = {}) {
  const bin = scratchFolder({ [name]: `#!/bin/sh\n${script}\n` })
  chmodSync(join(bin, name), 0o755)
  const template = await prepareTemplate({ source: { folder: scratchFolder({ 'a.txt': 'a' }) }, history: false })
  const copy = await template.copy({ sandbox: 'auto' })
  onTestFinished(() => copy.dispose())
  const reports = []
  const end = await presetAgent(name, { model, env: { ...env, PATH: bin, HOME: scratchFolder(homeFiles) } })
    .run({
      allowHosts: [],
      request: '--fix "it" $(now)',
      signal: controller.signal,
      onReport: (report) => reports.push(report),
      execute: (command, options) =>
        copy.run(command, {
          ...options,
          onStdout: (chunk) => {
            options.onStdout?.(chunk)
            if (chunk.includes('Waiting')) controller.abort(new Error('Time is up'))
          },
        }),
    })
    .catch((error) => error)
  return { end, reports, root: copy.root, read: (path) => readFileSync(join(copy.root, path), 'utf8') }
}

test.each([
  ['codex', undefined, 'OPENAI_API_KEY'],
  ['claude', undefined, 'ANTHROPIC_API_KEY'],
  ['gemini', undefined, 'GEMINI_API_KEY'],
  ['opencode', undefined, 'OPENAI_API_KEY'],
  ['opencode', 'anthropic/claude-sonnet-4-5', 'ANTHROPIC_API_KEY'],
  ['aider', 'gemini/gemini-2.5-pro', 'GEMINI_API_KEY'],
])('%s with the model %s gets the request and %s alone', async (name, model, key) => {
  const script = 'env > seen; cat > request; cat "$HOME/request.md" >> request 2>/dev/null; exit 0'
  const { read } = await standIn(name, script, { model })
  expect(Object.keys(KEYS).filter((each) => read('seen').includes(KEYS[each]))).toEqual([key])
  expect(read('request')).toBe('--fix "it" $(now)')
})

test('a login is copied only for want of a key, into a home that is then removed, and never shows', async () => {
  const token = 'a-very-long-refresh-token-0123456789'
  const homeFiles = { '.codex/auth.json': JSON.stringify({ token }), '.ssh/id': 'private' }
  const script = `printf %s "$HOME" > home; (cd "$HOME"; find . -type f | sort) > files; echo '{"type":"error","message":"${token}"}'`
  const { read, end } = await standIn('codex', script, { env: {}, homeFiles })
  expect(read('files')).toBe('./.codex/auth.json\n./.codex/config.toml\n')
  expect(existsSync(read('home'))).toBe(false)
  expect(end.message).toContain('[redacted]')
  for (const env of [KEYS, { OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' }]) {
    expect((await standIn('codex', script, { env, homeFiles })).read('files')).toBe('./.codex/config.toml\n')
  }
})

test("of opencode's logins, only the model's provider is copied", async () => {
  const path = '.local/share/opencode/auth.json'
  const homeFiles = { [path]: JSON.stringify({ zen: { key: 'z' }, openai: { key: 'o' } }) }
  const { read } = await standIn('opencode', `cp "$HOME/${path}" .`, { env: {}, model: 'zen/big', homeFiles })
  expect(read('auth.json')).toBe('{"zen":{"key":"z"}}')
})

test('an agent that is stopped still reports its steps so far', async () => {
  const { end, reports } = await standIn('opencode', `${SAYS('Waiting')}; sleep 60`)
  expect(end.message).toBe('Time is up')
  expect(reports).toMatchObject([{ tokens: null, costUsd: null, steps: [{ source: 'user' }, { message: 'Waiting' }] }])
})

test('an agent that is stopped while its provider fails has met a fault', async () => {
  const retrying = '{"type":"system","subtype":"api_retry","error_status":529,"error":"Waiting: overloaded"}'
  expect((await standIn('claude', `echo '${retrying}'; sleep 60`)).end).toMatchObject({ kind: 'provider' })
})

test('a program that fails before it begins has crashed; one that dies at work is judged by its tree', async () => {
  const early = await standIn('codex', 'echo "unexpected argument --json" >&2; exit 2')
  expect(early.end).toMatchObject({ crashed: true, remark: expect.stringContaining('unexpected argument') })
  const late = await standIn('opencode', `${SAYS('Hello')}; exit 3`)
  expect(late.end).toEqual({ remark: 'opencode exited 3 without a final report.' })
})

test('a program that is not installed is named with its cure, and an unknown name is no preset', () => {
  const check = () => presetAgent('gemini', { env: { PATH: scratchFolder() } }).check()
  expect(check).toThrow(new InputError('gemini is not on PATH. Install it with `npm install -g @google/gemini-cli`.'))
  expect(presetAgent('constructor')).toBeUndefined()
})
