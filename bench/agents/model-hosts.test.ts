import { expect, test } from 'vitest'
import { modelHosts } from './model-hosts.js'
import { presets } from './presets/list.js'

const launch = (name: string, env = {}, allOpen = false) =>
  presets.get(name).launch({ request: '', model: undefined, home: '/h', allOpen, env })

test("an agent's hosts follow from its keys and base URLs, and from nothing else", () => {
  const env = {
    ANTHROPIC_API_KEY: 'k',
    OPENAI_API_KEY: '',
    MY_BASE_URL: 'http://[::1]:8000/v1',
    REPO: 'https://code.test',
  }
  expect(modelHosts(env)).toEqual(['[::1]:8000', 'api.anthropic.com:443'])
})

test.each(['codex', 'opencode', 'aider'])("%s reaches the user's endpoint", (name) => {
  const { env, files } = launch(name, { OPENAI_BASE_URL: 'https://model.test/v1' })
  expect(modelHosts(env, files)).toContain('model.test:443')
})

test.each([
  ['claude', 'WebSearch,WebFetch'],
  ['codex', 'web_search'],
  ['gemini', 'google_web_search'],
  ['opencode', 'webfetch'],
])("%s's web tools are turned off unless all is open", (name, setting) => {
  expect([false, true].map((web) => JSON.stringify(launch(name, {}, web)).includes(setting))).toEqual([true, false])
})
