import { expect, test } from 'vitest'
import { aider } from './aider.js'
import { claude } from './claude.js'
import { codex } from './codex.js'
import { gemini } from './gemini.js'
import { opencode } from './opencode.js'
import { routeOf } from './route.js'

const situation = { request: 'fix it', model: undefined, home: '/home', env: {} }
const local = { OPENAI_BASE_URL: 'http://127.0.0.1:8080/v1', OPENAI_MODEL: 'google/gemma' }

test.each([
  [codex, 'danger-full-access'],
  [claude, 'bypassPermissions'],
  [gemini, 'yolo'],
  [opencode, '--auto'],
])('every agent may run any command (%#)', ({ launch }, permission) => {
  expect(launch(situation).args).toContain(permission)
})

test('opencode may touch a path outside the project', () => {
  for (const allOpen of [true, false])
    expect(JSON.parse(opencode.launch({ ...situation, allOpen }).env.OPENCODE_PERMISSION).external_directory).toBe(
      'allow',
    )
})

test('aider does not decline shell commands, or take a request for a command of its own', () => {
  const { args, stdin, files } = aider.launch({ ...situation, request: '/login fails' })
  expect([args.includes('--yes-always'), stdin, files['request.md']]).toEqual([false, '', ' /login fails'])
})

test('gemini does not take a request for a command of its own', () => {
  expect(gemini.launch({ ...situation, request: '/login fails' }).stdin).toBe('Request: /login fails')
})

test('aider is installed under a Python that it supports', () => {
  expect(aider.install).toContain('--python 3.12')
})

test("a repository's committed settings are not turned off", () => {
  const files = { '.aider.conf.yml': 'read: docs/style.md', '.codex/hooks.json': '{}', '.opencode/plugins/a.js': '' }
  const inCopy = { ...situation, repository: { root: '/copy', files: Object.keys(files), read: (path) => files[path] } }
  expect(claude.launch(inCopy).args).not.toContain('--strict-mcp-config')
  expect(codex.launch(inCopy).files['.codex/config.toml']).toContain('[projects."/copy"]\ntrust_level = "trusted"')
  expect(codex.launch(inCopy).args).toContain('--dangerously-bypass-hook-trust')
  expect(gemini.launch(inCopy).env.GEMINI_CLI_TRUST_WORKSPACE).toBe('true')
  expect(opencode.launch(inCopy).args).not.toContain('--pure')
  expect(aider.launch(inCopy).args.join(' ')).toContain('--read docs/style.md')
})

test("codex reads an arm's instructions past 32 KiB, and keeps the session that its subagents need", () => {
  const { args, files } = codex.launch({ ...situation, setup: { instructions: { text: 'Rules' } } })
  expect(files['.codex/config.toml']).toMatch(/^project_doc_max_bytes = \d{8}$/m)
  expect(args).not.toContain('--ephemeral')
})

test('codex sends CODEX_API_KEY to a base URL', () => {
  const { env, files } = codex.launch({ ...situation, env: { ...local, CODEX_API_KEY: 'key' } })
  expect(files['.codex/config.toml']).toContain('env_key = "OPENAI_API_KEY"')
  expect(env.OPENAI_API_KEY).toBe('key')
})

test("opencode gets Google's key under the name that it reads, and Anthropic's base URL with its version", () => {
  const google = opencode.launch({ ...situation, model: 'google/g', env: { GEMINI_API_KEY: 'key' } })
  expect(google.env.GOOGLE_GENERATIVE_AI_API_KEY).toBe('key')
  const env = { ANTHROPIC_BASE_URL: 'http://proxy' }
  expect(opencode.launch({ ...situation, model: 'anthropic/c', env }).env.ANTHROPIC_BASE_URL).toBe('http://proxy/v1')
})

test('gemini can sign in to Vertex AI', () => {
  const env = {
    GOOGLE_GENAI_USE_VERTEXAI: 'true',
    GOOGLE_CLOUD_LOCATION: 'us-east1',
    GOOGLE_APPLICATION_CREDENTIALS: '/a',
  }
  const launch = gemini.launch({ ...situation, env })
  expect(JSON.parse(launch.files['.gemini/settings.json']).security.auth.selectedType).toBe('vertex-ai')
  expect(launch).toMatchObject({ login: { from: '/a' }, env: { GOOGLE_CLOUD_LOCATION: 'us-east1' } })
  expect(launch.hosts).toContain('us-east1-aiplatform.googleapis.com:443')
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
