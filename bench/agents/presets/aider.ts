import { join } from 'node:path'
import { z } from 'zod'
import { eventsIn, tally } from './events.js'
import type { ModelUse, Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'
import { routeOf } from './route.js'

const INSTRUCTIONS = 'CONVENTIONS.md'
const LOG = 'events.jsonl'
const REQUEST = 'request.md'

export const aider: Preset = {
  install: 'pipx install aider-chat',
  signIn: "Set the key of the model's provider.",
  instructionFile: INSTRUCTIONS,
  log: LOG,
  launch,
  read,
}

function launch({ request, model, home, env }: Situation): PresetCall {
  const { provider, name, credentials, baseUrl } = routeOf(model, env)
  return {
    args: [
      ['--model', `${provider}/${name}`, '--message-file', join(home, REQUEST), '--read', INSTRUCTIONS],
      ['--yes-always', '--no-auto-commits', '--no-dirty-commits', '--no-gitignore', '--no-detect-urls'],
      ['--no-check-update', '--no-show-release-notes', '--no-show-model-warnings', '--no-pretty', '--no-stream'],
      // The log stays on this machine, and has exact counts where the output rounds them.
      ['--no-analytics', '--analytics-log', join(home, LOG)],
      ['--chat-history-file', join(home, 'chat.md'), '--input-history-file', join(home, 'input.txt')],
    ].flat(),
    env: {
      ...credentials,
      // Its client insists on a key, even for a server that needs none.
      ...(baseUrl && { OPENAI_API_BASE: baseUrl, OPENAI_API_KEY: credentials['OPENAI_API_KEY'] ?? 'none' }),
      COLUMNS: '10000',
    },
    files: { [REQUEST]: request },
    model: provider === 'openai' ? name : `${provider}/${name}`,
  }
}

const sentSchema = z.object({
  event: z.literal('message_send'),
  properties: z.object({ prompt_tokens: tally, completion_tokens: tally, cost: tally }),
})

const USAGE_LINE = /^Tokens: [\d.]+k? sent,.*\n?/m

/** It prints a usage line after each reply, and exits with 0 whatever happened. */
function read({ stdout, log }: Output): Transcript {
  const replies = stdout.split(USAGE_LINE)
  const afterLastReply = replies.at(-1) ?? ''
  const turns = replies.length - 1
  const uses = eventsIn(log, sentSchema).map(({ properties: used }): ModelUse => ({
    usage: { prompt: used.prompt_tokens, completion: used.completion_tokens },
    reported: used.cost > 0 ? used.cost : undefined,
  }))
  const ending = endingOf(afterLastReply, turns)
  const said = turns === 0 ? [] : replies.map((text) => text.trim()).filter(Boolean)
  return { steps: said.map((message) => ({ source: 'agent', message })), uses, turns: turns || null, ending }
}

/** An error that a reply follows was overcome, so only the text after the last reply counts. */
function endingOf(text: string, turns: number): Ending {
  const limit = /^Model \S+ has hit a token limit/m.exec(text)
  if (limit) return { kind: 'gave-up', message: limit[0] }
  const message = text.split('\n').findLast((line) => /^litellm\.\w+: /.test(line))
  if (message === undefined) return { kind: turns > 0 ? 'finished' : 'unknown' }
  return { kind: 'error', message, status: message.includes('AuthenticationError') ? 401 : undefined }
}
