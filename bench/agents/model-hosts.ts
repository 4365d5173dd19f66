import { providers } from '../model/index.js'
import { addressOf, formatAddress } from '../workspace/index.js'

type Variables = Readonly<Record<string, string | undefined>>

const HOST_OF_KEY = new Map(
  [...providers.values()].flatMap(({ keys, home }) =>
    home ? keys.map((key) => [key, new URL(home).host] as const) : [],
  ),
)

const ANTHROPIC_LOGIN = ['api.anthropic.com', 'console.anthropic.com', 'platform.claude.com']
const OPENAI_LOGIN = ['api.openai.com', 'chatgpt.com', 'auth.openai.com']

/** Where a preset goes when it signs in with a saved login, which it may have to renew. */
const HOSTS_OF_LOGIN = new Map([
  ['claude', ANTHROPIC_LOGIN],
  ['codex', OPENAI_LOGIN],
  ['gemini', ['generativelanguage.googleapis.com', 'cloudcode-pa.googleapis.com', 'oauth2.googleapis.com']],
  ['opencode', [...HOST_OF_KEY.values(), ...ANTHROPIC_LOGIN, ...OPENAI_LOGIN, 'opencode.ai']],
])

const NAMES_ENDPOINT = /_(?:BASE_URL|API_BASE)$/
const ENDPOINT_IN_SETTINGS = /base_?url"?\s*[:=]\s*"([^"]+)"/gi

/** The hosts of the models that an agent is set up to call: by its keys, its base URLs and its settings files. */
export function modelHosts(env: Variables, files: Variables = {}): string[] {
  const set = Object.entries(env).flatMap(([name, value]) => (value ? [{ name, value }] : []))
  const settings = [...Object.values(files), ...Object.values(env)].join('\n')
  const urls = [
    ...set.filter(({ name }) => NAMES_ENDPOINT.test(name)).map(({ value }) => value),
    ...[...settings.matchAll(ENDPOINT_IN_SETTINGS)].map(([, url = '']) => url),
  ]
  const endpoints = urls.flatMap((url) => addressOf(url) ?? []).map(formatAddress)
  return [...new Set([...endpoints, ...set.flatMap(({ name }) => HOST_OF_KEY.get(name) ?? []).map(secure)])]
}

export function loginHosts(preset: string): string[] {
  return (HOSTS_OF_LOGIN.get(preset) ?? []).map(secure)
}

function secure(host: string): string {
  return `${host}:443`
}
