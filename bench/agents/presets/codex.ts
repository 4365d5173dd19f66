import { join } from 'node:path'
import { z } from 'zod'
import { setting } from '../../model/index.js'
import { eventsIn, Steps, tally } from './events.js'
import type { ModelUse, Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'

export const codex: Preset = {
  install: 'npm install -g @openai/codex',
  signIn: 'Set OPENAI_API_KEY, or run `codex login`.',
  instructionFile: 'AGENTS.md',
  launch,
  read,
}

function launch({ request, model: chosen, confined, env }: Situation): PresetCall {
  const baseUrl = setting(env['OPENAI_BASE_URL'])
  const key = setting(env['CODEX_API_KEY']) ?? setting(env['OPENAI_API_KEY'])
  const model = chosen ?? (baseUrl && setting(env['OPENAI_MODEL']))
  // Its own sandbox cannot start inside ours.
  const sandbox = confined ? 'danger-full-access' : 'workspace-write'
  const from = join(env['CODEX_HOME'] ?? join(env['HOME'] ?? '', '.codex'), 'auth.json')
  return {
    args: ['exec', '--json', '--ephemeral', '--sandbox', sandbox, ...(model ? ['--model', model] : []), '-'],
    stdin: request,
    env: baseUrl ? { OPENAI_API_KEY: setting(env['OPENAI_API_KEY']) } : { CODEX_API_KEY: key },
    files: { '.codex/config.toml': config(baseUrl, setting(env['OPENAI_API_KEY']) !== undefined) },
    login: baseUrl || key ? undefined : { from, to: '.codex/auth.json' },
    model,
  }
}

function config(baseUrl: string | undefined, hasKey: boolean): string {
  const provider = [
    '[model_providers.endpoint]',
    'name = "endpoint"',
    `base_url = ${JSON.stringify(baseUrl)}`,
    'wire_api = "responses"',
    ...(hasKey ? ['env_key = "OPENAI_API_KEY"'] : []),
  ]
  const quiet = ['check_for_update_on_startup = false', 'analytics.enabled = false']
  return `${[...quiet, ...(baseUrl ? ['model_provider = "endpoint"', ...provider] : [])].join('\n')}\n`
}

const itemSchema = z.looseObject({ id: z.string(), type: z.string(), text: z.string().optional() })

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('item.completed'), item: itemSchema }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: tally, cached_input_tokens: tally, output_tokens: tally }).optional(),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
])

/** A turn of codex is a whole run: its output counts no model calls, and does not vouch for a subagent's tokens. */
function read({ stdout }: Output): Transcript {
  const steps = new Steps()
  const uses: ModelUse[] = []
  let ending: Ending = { kind: 'unknown' }
  for (const event of eventsIn(stdout, eventSchema)) {
    if (event.type === 'item.completed') {
      addItem(steps, event.item)
      ending = { kind: 'unknown' }
    } else if (event.type === 'turn.completed') {
      const { input_tokens: prompt = 0, output_tokens: completion = 0, cached_input_tokens: cached } = event.usage ?? {}
      uses.push({ usage: { prompt, completion, cached } })
      ending = { kind: 'finished' }
    } else {
      ending = { kind: 'error', message: event.type === 'error' ? event.message : event.error.message }
    }
  }
  return { steps: steps.all, uses: steps.called('collab_tool_call') ? [] : uses, turns: null, ending }
}

function addItem(steps: Steps, { id, type, text, ...details }: z.infer<typeof itemSchema>): void {
  // An `error` item is a warning: good runs hold them too.
  if (type === 'error' || type === 'reasoning') return
  const step = steps.open
  if (type === 'agent_message') {
    step.message = [step.message, text].filter(Boolean).join('\n\n')
    return
  }
  const { aggregated_output: output, result, status, exit_code: _exitCode, ...input } = details
  steps.call(step, id, type, input)
  steps.answer(id, output ?? result ?? status)
}
