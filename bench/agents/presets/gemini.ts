import { join } from 'node:path'
import { z } from 'zod'
import { InputError } from '../../files/index.js'
import { upstreamOf } from '../../model/index.js'
import { mapServers } from '../setup/servers.js'
import { eventsIn, Steps, tally, toolInput } from './events.js'
import type { ModelUse, Ending, Login, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'
import { pick } from './route.js'

const ACCESS = ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL']
const VERTEX = ['GOOGLE_GENAI_USE_VERTEXAI', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_LOCATION', 'GOOGLE_VERTEX_BASE_URL']
const SETTINGS = '.gemini/settings.json'
const OAUTH_LOGIN = '.gemini/oauth_creds.json'
const CLOUD_LOGIN = '.config/gcloud/application_default_credentials.json'

/** Each level of effort as thinking tokens, for the models before Gemini 3, which have no levels. */
const BUDGETS = new Map(Object.entries({ minimal: 512, low: 1024, medium: 8192, high: 24_576 }))

export const gemini: Preset = {
  install: 'npm install -g @google/gemini-cli',
  signIn: 'Set GEMINI_API_KEY, or for Vertex AI set GOOGLE_GENAI_USE_VERTEXAI=true.',
  places: {
    instructions: ['GEMINI.md', '.gemini/GEMINI.md', 'AGENTS.md'],
    skills: ['.gemini/skills', '.agents/skills'],
    mcp: { files: [SETTINGS], key: 'mcpServers', prefix: 'mcp_' },
  },
  budgetsEffort: true,
  // Its own login takes no base URL, and the gateway does not speak to Vertex AI.
  upstream: ({ env }) => (authOf(env) === 'gemini-api-key' ? upstreamOf('gemini', pick(env, ACCESS)) : undefined),
  launch,
  read,
}

function authOf(env: NodeJS.ProcessEnv): 'vertex-ai' | 'gemini-api-key' | 'oauth-personal' {
  if (/^(?:true|1)$/i.test(env['GOOGLE_GENAI_USE_VERTEXAI'] ?? '')) return 'vertex-ai'
  return Object.values(pick(env, ACCESS)).some(Boolean) ? 'gemini-api-key' : 'oauth-personal'
}

function launch({ request, model, setup, servers, resumes, allOpen, via, env }: Situation): PresetCall {
  const auth = authOf(env)
  const isVertex = auth === 'vertex-ai'
  const settings = {
    security: { auth: { selectedType: auth } },
    privacy: { usageStatisticsEnabled: false },
    tools: allOpen ? undefined : { exclude: ['google_web_search', 'web_fetch'] },
    general: { enableAutoUpdate: false },
    mcpServers: mapServers(servers, ({ type, command, args, url, headers, ...rest }) =>
      command ? { command, args, env: rest.env } : { [type === 'sse' ? 'url' : 'httpUrl']: url, headers },
    ),
    modelConfigs: setup?.effort && thinking(setup.effort, model ?? env['GEMINI_MODEL']),
  }
  const region = env['GOOGLE_CLOUD_LOCATION']
  return {
    args: [
      ['--skip-trust', '--approval-mode', 'yolo', '-o', 'stream-json'],
      model ? ['--model', model] : [],
      resumes ? ['--resume', 'latest'] : [],
      setup?.args ?? [],
    ].flat(),
    // It takes a message that starts with / or ? for a command, and leaves it out of the conversation.
    stdin: request.replace(/^(?=\s*[/?])/, 'Request: '),
    env: {
      ...pick(env, [...(isVertex ? VERTEX : ACCESS), 'GEMINI_MODEL', 'GOOGLE_CLOUD_PROJECT']),
      ...(via && { GOOGLE_GEMINI_BASE_URL: via.baseUrl }),
      // `--skip-trust` comes too late for the repository's own settings.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      NO_BROWSER: 'true',
    },
    files: { [SETTINGS]: JSON.stringify(settings) },
    login: loginFor(env),
    hosts: isVertex ? ['', ...(region ? [`${region}-`] : [])].map((at) => `${at}aiplatform.googleapis.com:443`) : [],
    model,
  }
}

function loginFor(env: NodeJS.ProcessEnv): Login | undefined {
  const inHome = (path: string): string => join(env['HOME'] ?? '', path)
  if (authOf(env) === 'oauth-personal') return { from: inHome(OAUTH_LOGIN), to: OAUTH_LOGIN }
  if (authOf(env) === 'gemini-api-key' || env['GOOGLE_API_KEY']) return undefined
  return { from: env['GOOGLE_APPLICATION_CREDENTIALS'] ?? inHome(CLOUD_LOGIN), to: CLOUD_LOGIN }
}

function thinking(effort: string, model: string | undefined): object {
  const thinkingBudget = BUDGETS.get(effort)
  if (thinkingBudget === undefined)
    throw new InputError(`gemini has no effort ${effort}. Choose from ${[...BUDGETS.keys()].join(', ')}.`)
  if (!model) throw new InputError('gemini takes an effort only for a named model. Add model=.')
  const thinkingConfig = model.startsWith('gemini-2') ? { thinkingBudget } : { thinkingLevel: effort.toUpperCase() }
  return { customOverrides: [{ match: { model }, modelConfig: { generateContentConfig: { thinkingConfig } } }] }
}

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({ type: z.literal('tool_use'), tool_id: z.string(), tool_name: z.string(), parameters: toolInput }),
  z.object({
    type: z.literal('tool_result'),
    tool_id: z.string(),
    status: z.string().optional(),
    output: z.unknown().optional(),
  }),
])

/** The figures of one model, as `-o json` and `-o stream-json` give them. */
const modelStatsSchema = z.union([
  z
    .object({ tokens: z.object({ prompt: tally, candidates: tally, total: tally, cached: tally }) })
    .transform(({ tokens }) => tokens),
  z.object({ input_tokens: tally, output_tokens: tally, total_tokens: tally, cached: tally }).transform((used) => ({
    prompt: used.input_tokens,
    candidates: used.output_tokens,
    total: used.total_tokens,
    cached: used.cached,
  })),
])

const resultSchema = z
  .object({
    type: z.literal('result').optional(),
    status: z.string().optional(),
    response: z.string().optional(),
    error: z.object({ type: z.string().optional(), message: z.string(), code: z.unknown().optional() }).optional(),
    stats: z.object({ models: z.record(z.string(), modelStatsSchema).catch({}) }).optional(),
  })
  .refine(({ error, stats }) => error !== undefined || stats !== undefined)
type Result = z.infer<typeof resultSchema>

function read({ stdout, stderr }: Output): Transcript {
  const steps = new Steps()
  for (const event of eventsIn(stdout, eventSchema)) {
    if (event.type === 'message') steps.open.message += event.content
    else if (event.type === 'tool_use') steps.call(steps.open, event.tool_id, event.tool_name, event.parameters)
    else steps.answer(event.tool_id, event.output ?? event.status)
  }
  const result = eventsIn(stdout, resultSchema).at(-1) ?? eventsIn(stderr, resultSchema).at(-1)
  const turns = steps.all.length || null
  if (result?.response) steps.open.message += result.response
  return { steps: steps.all, uses: usesOf(result), turns, ending: endingOf(result) }
}

/** Thinking is in the total alone. A model that was tried in vain is listed with zeros. */
function usesOf(result: Result | undefined): ModelUse[] {
  return Object.entries(result?.stats?.models ?? {}).flatMap(([model, { prompt, candidates, total, cached }]) =>
    prompt > 0 ? [{ model, usage: { prompt, completion: Math.max(candidates, total - prompt), cached } }] : [],
  )
}

function endingOf(result: Result | undefined): Ending {
  if (result?.status === 'error' && !result.error) return { kind: 'error', message: 'empty replies', hidden: true }
  if (!result?.error) return { kind: result ? 'finished' : 'unknown' }
  const { type, message, code } = result.error
  if (type === 'FatalTurnLimitedError') return { kind: 'gave-up', message }
  if (type === 'FatalAuthenticationError' || code === 41) return { kind: 'error', message, status: 401 }
  if (type === 'TerminalQuotaError') return { kind: 'error', message, status: 402 }
  return { kind: 'error', message, status: typeof code === 'number' && code >= 400 ? code : undefined }
}
