import { join } from 'node:path'
import { z } from 'zod'
import { setting, upstreamOf, type Upstream } from '../../model/index.js'
import { eventsIn } from './events.js'
import type { Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'

export const codex: Preset = {
  install: 'npm install -g @openai/codex',
  signIn: 'Set OPENAI_API_KEY, or run `codex login`.',
  instructionFile: 'AGENTS.md',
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

function launch({ request, model: chosen, confined, allOpen, via, env }: Situation): PresetCall {
  const ownUrl = setting(env['OPENAI_BASE_URL'])
  const baseUrl = via?.baseUrl ?? ownUrl
  const key = via?.key ?? keyIn(env)
  const usesLogin = ownUrl === undefined && key === undefined
  const model = chosen ?? (ownUrl && setting(env['OPENAI_MODEL']))
  // Its own sandbox cannot start inside ours.
  const sandbox = confined ? 'danger-full-access' : 'workspace-write'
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
    !allOpen && 'web_search = "disabled"',
    ...(baseUrl ? provider : []),
  ]
  return {
    args: ['exec', '--json', '--sandbox', sandbox, ...(model ? ['--model', model] : []), '-'],
    stdin: request,
    env: { [baseUrl ? 'OPENAI_API_KEY' : 'CODEX_API_KEY']: key },
    files: { '.codex/config.toml': `${config.filter(Boolean).join('\n')}\n` },
    login: usesLogin ? { from, to: '.codex/auth.json' } : undefined,
    model,
  }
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
  if (last?.type === 'error') return { kind: 'error', message: last.message }
  if (last?.type === 'turn.failed') return { kind: 'error', message: last.error.message }
  return { kind: last?.type === 'turn.completed' ? 'finished' : 'unknown' }
}
