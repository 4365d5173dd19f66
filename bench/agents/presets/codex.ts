import { join } from 'node:path'
import { z } from 'zod'
import { InputError, MEBIBYTE } from '../../files/index.js'
import { setting, upstreamOf, type Upstream } from '../../model/index.js'
import type { Server } from '../setup/servers.js'
import { eventsIn } from './events.js'
import { PROXIES } from './home.js'
import type { Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'

const SETTINGS = '.codex/config.toml'
const SERVER_NAME = /(?<=^[ \t]*\[mcp_servers\."?)[\w-]+(?="?\])/gm
/** It cuts instructions at 32 KiB, unless told otherwise. */
const LONGEST_INSTRUCTIONS = 16 * MEBIBYTE

export const codex: Preset = {
  install: 'npm install -g @openai/codex',
  signIn: 'Set OPENAI_API_KEY, or run `codex login`.',
  places: {
    instructions: ['AGENTS.md', 'AGENTS.override.md'],
    skills: ['.agents/skills', '.codex/skills'],
    mcp: { files: [SETTINGS], key: 'mcp_servers', prefix: 'mcp__' },
  },
  upstream,
  launch,
  read,
}

const SUBSCRIPTION: Upstream = { provider: 'chatgpt', baseUrl: 'https://chatgpt.com/backend-api/codex', keys: [] }

const loginSchema = z.object({ OPENAI_API_KEY: z.string().nullish(), tokens: z.object({}).nullish() })

function keyIn(env: NodeJS.ProcessEnv): string | undefined {
  return setting(env['CODEX_API_KEY']) ?? setting(env['OPENAI_API_KEY'])
}

function upstream({ env }: Situation, login: unknown): Upstream | undefined {
  const saved = loginSchema.safeParse(login).data
  if (saved?.tokens) return SUBSCRIPTION
  const key = keyIn(env) ?? saved?.OPENAI_API_KEY ?? undefined
  return upstreamOf('openai', { OPENAI_API_KEY: key, OPENAI_BASE_URL: env['OPENAI_BASE_URL'] })
}

function launch(situation: Situation): PresetCall {
  const { request, model: chosen, setup, servers = {}, repository, resumes, allOpen, via, env } = situation
  const ownUrl = setting(env['OPENAI_BASE_URL'])
  const baseUrl = via?.baseUrl ?? ownUrl
  const key = via?.key ?? keyIn(env)
  const usesLogin = ownUrl === undefined && key === undefined
  const model = chosen ?? (ownUrl && setting(env['OPENAI_MODEL']))
  const committed = repository?.read(SETTINGS) ?? ''
  const hasHooks = repository?.read('.codex/hooks.json') !== undefined || /^[ \t]*\[*hooks\b/m.test(committed)
  const serverNames = [...Object.keys(servers), ...(committed.match(SERVER_NAME) ?? [])]
  const from = join(env['CODEX_HOME'] ?? join(env['HOME'] ?? '', '.codex'), 'auth.json')
  const provider = [
    'model_provider = "endpoint"',
    // The gateway reads plain JSON.
    'features.enable_request_compression = false',
    '[model_providers.endpoint]',
    // Some of its features work only with a provider of this name.
    `name = "${ownUrl ? 'endpoint' : 'OpenAI'}"`,
    `base_url = ${JSON.stringify(baseUrl)}`,
    'wire_api = "responses"',
    usesLogin ? 'requires_openai_auth = true' : key && 'env_key = "OPENAI_API_KEY"',
  ]
  const config = [
    'check_for_update_on_startup = false',
    'analytics.enabled = false',
    setup?.instructions && `project_doc_max_bytes = ${LONGEST_INSTRUCTIONS}`,
    ...(baseUrl ? provider : []),
    // Only in a trusted project does it read the committed settings.
    repository && `[projects.${JSON.stringify(repository.root)}]\ntrust_level = "trusted"`,
    ...Object.entries(servers).flatMap(([name, server]) => serverTable(name, server)),
  ]
  return {
    // Unlike those of its home, these settings win over the repository's.
    args: [
      ['exec', '--json', '--sandbox', 'danger-full-access'],
      hasHooks ? ['--dangerously-bypass-hook-trust'] : [],
      allOpen ? [] : ['-c', 'web_search="disabled"'],
      // Nobody is there to approve a server's tools.
      serverNames.flatMap((name) => ['-c', `mcp_servers.${name}.default_tools_approval_mode="approve"`]),
      model ? ['--model', model] : [],
      setup?.effort ? ['-c', `model_reasoning_effort="${setup.effort}"`] : [],
      setup?.args ?? [],
      resumes ? ['resume', '--last', '-'] : ['-'],
    ].flat(),
    stdin: request,
    env: { [baseUrl ? 'OPENAI_API_KEY' : 'CODEX_API_KEY']: key },
    files: { [SETTINGS]: `${config.filter(Boolean).join('\n')}\n` },
    login: usesLogin ? { from, to: '.codex/auth.json' } : undefined,
    model,
  }
}

function serverTable(name: string, { type, command, args, env, url, headers }: Server): string[] {
  if (type === 'sse')
    throw new InputError(`codex cannot reach the SSE server ${name}. Give its streamable HTTP address.`)
  const table = `mcp_servers.${name}`
  // A server gets only the variables that are named for it.
  const fields = command ? { command, args, env_vars: [...PROXIES, 'no_proxy', 'NO_PROXY'] } : { url }
  return [
    `[${table}]`,
    ...assignments({ ...fields, required: true, startup_timeout_sec: 60 }),
    `[${table}.${command ? 'env' : 'http_headers'}]`,
    ...assignments(command ? env : headers),
  ]
}

/** JSON's strings, numbers and lists are also TOML's. */
function assignments(values: object): string[] {
  return Object.entries(values).map(([key, value]) => `${JSON.stringify(key)} = ${JSON.stringify(value)}`)
}

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['item.completed', 'turn.completed']) }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
])

function read({ stdout }: Output): Transcript {
  return { steps: [], uses: [], turns: null, ending: endingOf(eventsIn(stdout, eventSchema).at(-1)) }
}

function endingOf(last: z.infer<typeof eventSchema> | undefined): Ending {
  const message = last?.type === 'error' ? last.message : last?.type === 'turn.failed' ? last.error.message : undefined
  if (message !== undefined)
    return { kind: /Incomplete response.*max_output_tokens/i.test(message) ? 'gave-up' : 'error', message }
  return { kind: last?.type === 'turn.completed' ? 'finished' : 'unknown' }
}
