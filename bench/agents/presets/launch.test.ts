import { expect, test } from 'vitest'
import { claude } from './claude.js'
import { codex } from './codex.js'
import { gemini } from './gemini.js'
import { opencode } from './opencode.js'
import { routeOf } from './route.js'

const situation = { request: 'fix it', model: undefined, home: '/home', confined: true, env: {} }
const local = { OPENAI_BASE_URL: 'http://127.0.0.1:8080/v1', OPENAI_MODEL: 'google/gemma' }

test.each([
  [codex, 'danger-full-access'],
  [claude, 'Bash'],
  [gemini, 'yolo'],
])('an agent may run any command only in the sandbox (%#)', ({ launch }, permission) => {
  expect(launch(situation).args).toContain(permission)
  expect(launch({ ...situation, confined: false }).args).not.toContain(permission)
})

test.each([
  [undefined, {}, 'openai', 'gpt-4o'],
  [undefined, local, 'openai', 'google/gemma'],
  ['Qwen/Qwen3-8B', local, 'openai', 'Qwen/Qwen3-8B'],
  ['anthropic/claude', local, 'anthropic', 'claude'],
  ['openai/anthropic/claude', local, 'openai', 'anthropic/claude'],
  ['zen/big', {}, 'zen', 'big'],
])('the model %s with %j is at %s', (model, env, provider, name) => {
  const baseUrl = provider === 'openai' ? env.OPENAI_BASE_URL : undefined
  expect(routeOf(model, env)).toMatchObject({ provider, name, baseUrl })
})

test('codex and opencode are pointed at the base URL, which needs no key', () => {
  const config = codex.launch({ ...situation, env: local }).files['.codex/config.toml']
  expect(config).toContain('base_url = "http://127.0.0.1:8080/v1"\nwire_api = "responses"')
  expect(config).not.toContain('env_key')
  const { args, env } = opencode.launch({ ...situation, env: local })
  expect(args.slice(-2)).toEqual(['-m', 'endpoint/google/gemma'])
  expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT).provider.endpoint.options).toEqual({ baseURL: local.OPENAI_BASE_URL })
})

test("codex's subscription passes through the gateway, and a key in its login file stays there", () => {
  expect(codex.upstream(situation, { tokens: {} })).toMatchObject({ provider: 'chatgpt', keys: [] })
  const subscribed = codex.launch({ ...situation, via: { baseUrl: 'http://gateway', key: undefined } })
  expect(subscribed.files['.codex/config.toml']).toContain(
    'base_url = "http://gateway"\nwire_api = "responses"\nrequires_openai_auth',
  )
  expect(subscribed.login).toBeDefined()
  expect(codex.upstream(situation, { OPENAI_API_KEY: 'saved' })).toMatchObject({ provider: 'openai', keys: ['saved'] })
  expect(codex.launch({ ...situation, via: { baseUrl: 'http://gateway', key: 'token' } }).login).toBeUndefined()
})

test('a login that takes no base URL has no upstream', () => {
  expect(gemini.upstream(situation, {})).toBeUndefined()
  expect(opencode.upstream(situation, { openai: { type: 'oauth' } })).toBeUndefined()
})
