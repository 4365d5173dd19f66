import { join } from 'node:path'
import { z } from 'zod'
import { upstreamOf } from '../../model/index.js'
import { eventsIn, Steps, tally, toolInput } from './events.js'
import type { ModelUse, Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'
import { pick } from './route.js'

const ACCESS = ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL']

export const gemini: Preset = {
  install: 'npm install -g @google/gemini-cli',
  signIn: 'Set GEMINI_API_KEY, or start `gemini` once and sign in.',
  instructionFile: 'GEMINI.md',
  // Its own login takes no base URL.
  upstream: ({ env }) =>
    Object.values(pick(env, ACCESS)).some(Boolean) ? upstreamOf('gemini', pick(env, ACCESS)) : undefined,
  launch,
  read,
}

function launch({ request, model, allOpen, via, confined, env }: Situation): PresetCall {
  const access = { ...pick(env, ACCESS), ...(via && { GOOGLE_GEMINI_BASE_URL: via.baseUrl }) }
  const usesLogin = !Object.values(access).some(Boolean)
  const path = '.gemini/oauth_creds.json'
  const settings = {
    security: { auth: { selectedType: usesLogin ? 'oauth-personal' : 'gemini-api-key' } },
    privacy: { usageStatisticsEnabled: false },
    tools: allOpen ? undefined : { exclude: ['google_web_search', 'web_fetch'] },
    general: { enableAutoUpdate: false },
  }
  return {
    args: [
      ['--skip-trust', '--approval-mode', confined ? 'yolo' : 'auto_edit', '-o', 'stream-json'],
      model ? ['--model', model] : [],
    ].flat(),
    stdin: request,
    env: { ...access, ...pick(env, ['GEMINI_MODEL', 'GOOGLE_CLOUD_PROJECT']), NO_BROWSER: 'true' },
    files: { '.gemini/settings.json': JSON.stringify(settings) },
    login: usesLogin ? { from: join(env['HOME'] ?? '', path), to: path } : undefined,
    model,
  }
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
  if (!result?.error) return { kind: result ? 'finished' : 'unknown' }
  const { type, message, code } = result.error
  if (type === 'FatalTurnLimitedError') return { kind: 'gave-up', message }
  if (type === 'FatalAuthenticationError' || code === 41) return { kind: 'error', message, status: 401 }
  if (type === 'TerminalQuotaError') return { kind: 'error', message, status: 402 }
  return { kind: 'error', message, status: typeof code === 'number' && code >= 400 ? code : undefined }
}
