import { join } from 'node:path'
import { z } from 'zod'
import { tryParseJson } from '../../files/index.js'
import { isRecord, setting, type Upstream } from '../../model/index.js'
import { mapServers } from '../setup/servers.js'
import { eventsIn, Steps, tally, toolInput } from './events.js'
import type { ModelUse, Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'
import { credentialsOf, routeOf, upstreamFor, withVersion, type Route } from './route.js'

const SETTINGS = ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc']
const SERVERS = 'servers.json'
const NO_WEB = { webfetch: 'deny', websearch: 'deny', codesearch: 'deny' }

export const opencode: Preset = {
  install: 'npm install -g opencode-ai',
  signIn: "Set the key of the model's provider, or run `opencode auth login`.",
  places: {
    instructions: ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'],
    skills: ['.agents/skills', '.claude/skills', '.opencode/skills', '.opencode/skill'],
    mcp: { files: SETTINGS, key: 'mcp', prefix: '' },
  },
  budgetsEffort: true,
  leftovers: ['.gitignore', 'package.json', 'package-lock.json', 'bun.lock'].map((name) => `.opencode/${name}`),
  log: '.local/share/opencode/log/opencode.log',
  upstream,
  launch,
  read,
}

const loginSchema = z.record(z.string(), z.object({ type: z.string(), key: z.string().optional() }))

/** A subscription's calls, and those to a provider of the user's own config, take no base URL from us. */
function upstream({ model, env }: Situation, login: unknown): Upstream | undefined {
  const own = ownConfigIn(env)
  if (own && (model === undefined || 'provider' in own)) return undefined
  const route = routeIn(model, env)
  const found = upstreamFor(route, own ? { ...env, OPENAI_BASE_URL: undefined } : env)
  const saved = loginSchema.safeParse(login).data?.[route.provider]
  if (!found || !saved) return found
  return saved.type === 'api' && saved.key ? { ...found, keys: [saved.key] } : undefined
}

/** A config that is not plain JSON may name providers. */
function ownConfigIn(env: NodeJS.ProcessEnv): Record<string, unknown> | undefined {
  const text = setting(env['OPENCODE_CONFIG_CONTENT'])
  const value = tryParseJson(text ?? '')
  return isRecord(value) ? value : text === undefined ? undefined : { provider: {} }
}

function routeIn(model: string | undefined, env: NodeJS.ProcessEnv): Route {
  return routeOf(model, ownConfigIn(env) ? { ...env, OPENAI_BASE_URL: undefined } : env)
}

function launch(situation: Situation): PresetCall {
  const { request, model, home, setup, servers, repository, resumes, allOpen, via, env } = situation
  const ownConfig = setting(env['OPENCODE_CONFIG_CONTENT'])
  const route = routeIn(model, env)
  const chosen = `${route.baseUrl ? 'endpoint' : route.provider}/${route.name}`
  const leftToConfig = ownConfig !== undefined && model === undefined
  const hasAccess = via !== undefined || route.baseUrl !== undefined || Object.values(route.credentials).some(Boolean)
  const from = join(env['XDG_DATA_HOME'] ?? join(env['HOME'] ?? '', '.local/share'), 'opencode/auth.json')
  const anthropicUrl = route.credentials['ANTHROPIC_BASE_URL']
  const hasPlugins =
    repository?.files.some((path) => /^\.opencode\/plugins?\//.test(path)) ||
    SETTINGS.some((path) => repository?.read(path)?.includes('"plugin"'))
  const mcp = mapServers(servers, ({ command, args, env: environment, url, headers }) =>
    command ? { type: 'local', command: [command, ...args], environment } : { type: 'remote', url, headers },
  )
  const hasServers = Object.keys(mcp).length > 0
  return {
    args: [
      // With a title, it makes no model call of its own to find one, which its output would not count.
      ['run', '--auto', '--format', 'json', '--title', 'trial'],
      hasPlugins ? [] : ['--pure'],
      leftToConfig ? [] : ['-m', chosen],
      setup?.effort ? ['--variant', setup.effort] : [],
      resumes ? ['--continue'] : [],
      setup?.args ?? [],
    ].flat(),
    files: hasServers ? { [SERVERS]: JSON.stringify({ mcp }) } : undefined,
    stdin: request,
    env: {
      ...route.credentials,
      // It adds `/messages` to this, where claude adds `/v1/messages`.
      ...(anthropicUrl && { ANTHROPIC_BASE_URL: withVersion(anthropicUrl, 'anthropic') }),
      ...(via && credentialsOf(route.provider, via.key)),
      OPENCODE_CONFIG_CONTENT:
        ownConfig && !via ? ownConfig : config(route, via?.baseUrl, ownConfigIn(env), setup?.effort),
      OPENCODE_CONFIG: hasServers ? join(home, SERVERS) : undefined,
      OPENCODE_PERMISSION: JSON.stringify({ external_directory: 'allow', ...(!allOpen && NO_WEB) }),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_MODELS_FETCH: route.baseUrl && '1',
    },
    login: hasAccess ? undefined : { from, to: '.local/share/opencode/auth.json', only: route.provider },
    model: leftToConfig ? undefined : route.provider === 'openai' ? route.name : chosen,
  }
}

function config(
  { provider: id, baseUrl, name, credentials }: Route,
  gateway: string | undefined,
  own: object | undefined,
  effort: string | undefined,
): string {
  const options = { baseURL: gateway ?? baseUrl, apiKey: credentials['OPENAI_API_KEY'] && '{env:OPENAI_API_KEY}' }
  const variants = effort && { [effort]: { reasoningEffort: effort } }
  const endpoint = { npm: '@ai-sdk/openai-compatible', options, models: { [name]: { variants } } }
  const provider = baseUrl ? { endpoint } : gateway && { [id]: { options: { baseURL: withVersion(gateway, id) } } }
  return JSON.stringify({ share: 'disabled', snapshot: false, ...own, provider })
}

const finishSchema = z.object({
  reason: z.string().optional(),
  cost: tally,
  tokens: z.object({
    input: tally,
    output: tally,
    reasoning: tally,
    cache: z.object({ read: tally, write: tally }).catch({ read: 0, write: 0 }),
  }),
})

const errorSchema = z.object({
  name: z.string().catch('Error'),
  data: z.object({ message: z.string(), statusCode: z.number(), responseBody: z.string() }).partial().catch({}),
})

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start') }),
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal('tool_use'),
    part: z.object({
      callID: z.string(),
      tool: z.string(),
      state: z.object({ input: toolInput, output: z.unknown().optional(), error: z.unknown().optional() }),
    }),
  }),
  z.object({ type: z.literal('step_finish'), part: finishSchema }),
  z.object({ type: z.literal('error'), error: errorSchema }),
])

function read({ stdout, log }: Output): Transcript {
  const steps = new Steps()
  const uses: ModelUse[] = []
  let ending: Ending = { kind: 'unknown' }
  for (const event of eventsIn(stdout, eventSchema)) {
    if (event.type === 'step_start') steps.begin()
    else if (event.type === 'text') steps.current.message += event.part.text
    else if (event.type === 'error') ending = ending.kind === 'error' ? ending : endingOf(event.error)
    else if (event.type === 'tool_use') {
      const { callID, tool, state } = event.part
      steps.call(steps.current, callID, tool, state.input)
      steps.answer(callID, state.output ?? state.error)
    } else {
      uses.push(useOf(event.part))
      ending = { kind: event.part.reason === 'tool-calls' ? 'unknown' : 'finished' }
    }
  }
  if (ending.kind === 'unknown') ending = pendingError(stdout, log)
  // What a subagent used is not in the output, so the sum would be too low.
  const isWhole = uses.length > 0 && !steps.called('task')
  return { steps: steps.all, uses: isWhole ? uses : [], turns: isWhole ? uses.length : null, ending }
}

/** While it retries, it prints nothing. Its log shows an error that no event came after. */
function pendingError(stdout: string, log: string): Ending {
  const line = log.split('\n').findLast((entry) => entry.includes('message="stream error"')) ?? ''
  const failedAt = Date.parse(/^timestamp=(\S+)/.exec(line)?.[1] ?? '')
  const heardAt = eventsIn(stdout, z.object({ timestamp: z.number() })).at(-1)?.timestamp ?? 0
  const message = /error\.error="([^"]*)/.exec(line)?.[1] ?? line
  return failedAt > heardAt ? { kind: 'error', message } : { kind: 'unknown' }
}

/** Its `input` leaves out the cache, its `output` leaves out reasoning, and it prices an unknown model at 0. */
function useOf({ cost, tokens: { input, output, reasoning, cache } }: z.infer<typeof finishSchema>): ModelUse {
  return {
    usage: { prompt: input + cache.read + cache.write, completion: output + reasoning, cached: cache.read },
    reported: cost > 0 ? cost : undefined,
  }
}

function endingOf({ name, data }: z.infer<typeof errorSchema>): Ending {
  const message = [`${name}:`, data.message, data.responseBody].filter(Boolean).join(' ')
  if (name === 'ContextOverflowError' || name === 'MessageOutputLengthError') return { kind: 'gave-up', message }
  return { kind: 'error', message, status: name === 'ProviderAuthError' ? 401 : data.statusCode }
}
