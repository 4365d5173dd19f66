import { join } from 'node:path'
import { z } from 'zod'
import { InputError } from '../../files/index.js'
import { upstreamOf } from '../../model/index.js'
import { mapServers } from '../setup/servers.js'
import { eventsIn, tally } from './events.js'
import type { ModelUse, Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'
import { pick, withoutVersion } from './route.js'

export const claude: Preset = {
  install: 'npm install -g @anthropic-ai/claude-code',
  signIn: 'Set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`.',
  places: {
    instructions: [
      'CLAUDE.md',
      'AGENTS.md',
      'CLAUDE.local.md',
      '.claude/CLAUDE.md',
      '.claude/AGENTS.md',
      '.claude/rules',
    ],
    skills: ['.claude/skills'],
    mcp: { files: ['.mcp.json'], key: 'mcpServers', prefix: 'mcp__' },
  },
  upstream: ({ env }) => upstreamOf('anthropic', env),
  launch,
  read,
}

const ACCESS = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_BASE_URL']

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max']
const SERVERS = 'servers.json'

export function claudeEnvironment(env: NodeJS.ProcessEnv): PresetCall['env'] {
  return {
    ...pick(env, [...ACCESS, 'ANTHROPIC_MODEL']),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // By default it tries a dead key for minutes.
    CLAUDE_CODE_MAX_RETRIES: '5',
  }
}

function launch({ request, model, home, setup, servers, resumes, allOpen, via, env }: Situation): PresetCall {
  const from = join(env['CLAUDE_CONFIG_DIR'] ?? join(env['HOME'] ?? '', '.claude'), '.credentials.json')
  const { effort, args = [], mayAsk } = setup ?? {}
  if (effort && !EFFORTS.includes(effort))
    throw new InputError(`claude has no effort ${effort}. Choose from ${EFFORTS.join(', ')}.`)
  const mcpServers = mapServers(servers, ({ type, command, url, ...rest }) =>
    command
      ? { command, args: rest.args, env: rest.env }
      : { type: type === 'sse' ? type : 'http', url, headers: rest.headers },
  )
  const hasServers = Object.keys(mcpServers).length > 0
  return {
    args: [
      ['-p', '--output-format', 'stream-json', '--verbose', '--permission-mode', 'bypassPermissions'],
      resumes ? ['--continue'] : mayAsk ? [] : ['--no-session-persistence'],
      hasServers ? ['--mcp-config', join(home, SERVERS)] : [],
      allOpen ? [] : ['--disallowedTools', 'WebSearch,WebFetch'],
      model ? ['--model', model] : [],
      effort ? ['--effort', effort] : [],
      args,
    ].flat(),
    stdin: request,
    env: {
      ...claudeEnvironment(env),
      ...(via && { ANTHROPIC_BASE_URL: withoutVersion(via.baseUrl) }),
      // Without it, claude does not start as root, as in most containers.
      IS_SANDBOX: '1',
      // The servers of the user's account are no part of the arm, and the arm's must be up for the first call.
      ENABLE_CLAUDEAI_MCP_SERVERS: 'false',
      MCP_CONNECTION_NONBLOCKING: 'false',
    },
    files: hasServers ? { [SERVERS]: JSON.stringify({ mcpServers }) } : undefined,
    login: Object.values(pick(env, ACCESS)).some(Boolean) ? undefined : { from, to: '.claude/.credentials.json' },
    model,
  }
}

const modelUsageSchema = z.object({
  inputTokens: tally,
  outputTokens: tally,
  cacheReadInputTokens: tally,
  cacheCreationInputTokens: tally,
  costUSD: z.number().optional(),
})

const resultSchema = z.object({
  type: z.literal('result').optional(),
  subtype: z.string().catch('success'),
  is_error: z.boolean().optional(),
  api_error_status: z.number().nullish(),
  result: z.string().optional(),
  errors: z.array(z.string()).catch([]),
  num_turns: z.number().optional(),
  total_cost_usd: z.number().optional(),
  modelUsage: z.record(z.string(), modelUsageSchema).catch({}),
})
type Result = z.infer<typeof resultSchema>

export function claudeResult(stdout: string): Result | undefined {
  return eventsIn(stdout, resultSchema).findLast((event) => event.type === 'result' || event.result !== undefined)
}

function read({ stdout }: Output): Transcript {
  const result = claudeResult(stdout)
  if (!result) return { steps: [], uses: [], turns: null, ending: pendingError(stdout) }
  const steps: Transcript['steps'] = result.result ? [{ source: 'agent', message: result.result }] : []
  return { steps, uses: usesOf(result), turns: result.num_turns ?? null, ending: endingOf(result) }
}

const retrySchema = z.object({
  subtype: z.literal('api_retry'),
  error_status: z.number().nullish(),
  error: z.string().catch('no answer'),
})

/** The error that it was waiting out, if that is the last thing it said. */
function pendingError(stdout: string): Ending {
  const [retry] = eventsIn(stdout.trimEnd().split('\n').at(-1) ?? '', retrySchema)
  return retry ? { kind: 'error', message: retry.error, status: retry.error_status ?? undefined } : { kind: 'unknown' }
}

/** `modelUsage` covers subagents too, which `usage` does not. */
function usesOf({ modelUsage, total_cost_usd: total }: Result): ModelUse[] {
  return Object.entries(modelUsage).map(([model, used], _index, all) => ({
    model,
    usage: {
      prompt: used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
      completion: used.outputTokens,
      cached: used.cacheReadInputTokens,
    },
    // It makes up a price for a model that it does not know.
    reported: /claude/i.test(model) ? (used.costUSD ?? (all.length === 1 ? total : undefined)) : undefined,
  }))
}

/** A provider's error comes with the subtype `success`. */
function endingOf({ subtype, is_error: failed, api_error_status: status, result, errors }: Result): Ending {
  const message = result || errors.join(' ') || subtype
  if (subtype.startsWith('error_max_') || (failed && /exceeded the .*output token maximum/.test(message)))
    return { kind: 'gave-up', message }
  return failed || subtype !== 'success'
    ? { kind: 'error', message, status: status ?? undefined }
    : { kind: 'finished' }
}
