import { join } from 'node:path'
import type { Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'
import { credentialsOf, routeOf, upstreamFor, withoutVersion, withVersion } from './route.js'

const INSTRUCTIONS = 'CONVENTIONS.md'
const REQUEST = 'request.md'

export const aider: Preset = {
  install: 'pipx install aider-chat',
  signIn: "Set the key of the model's provider.",
  instructionFile: INSTRUCTIONS,
  upstream: ({ model, env }) => upstreamFor(routeOf(model, env), env),
  launch,
  read,
}

function launch({ request, model, home, via, env }: Situation): PresetCall {
  const { provider, name, credentials, baseUrl } = routeOf(model, env)
  return {
    args: [
      ['--model', `${provider}/${name}`, '--message-file', join(home, REQUEST), '--read', INSTRUCTIONS],
      ['--yes-always', '--no-auto-commits', '--no-dirty-commits', '--no-gitignore', '--no-detect-urls'],
      ['--no-check-update', '--no-show-release-notes', '--no-show-model-warnings', '--no-pretty', '--no-stream'],
      ['--no-analytics'],
      ['--chat-history-file', join(home, 'chat.md'), '--input-history-file', join(home, 'input.txt')],
    ].flat(),
    env: {
      ...credentials,
      // Its client insists on a key, even for a server that needs none.
      ...(baseUrl && { OPENAI_API_BASE: baseUrl, OPENAI_API_KEY: credentials['OPENAI_API_KEY'] ?? 'none' }),
      ...(via?.key && credentialsOf(provider, via.key)),
      ...(via && {
        [`${provider.toUpperCase()}_API_BASE`]:
          provider === 'anthropic' ? withoutVersion(via.baseUrl) : withVersion(via.baseUrl, provider),
      }),
      COLUMNS: '10000',
    },
    files: { [REQUEST]: request },
    model: provider === 'openai' ? name : `${provider}/${name}`,
  }
}

const USAGE_LINE = /^Tokens: [\d.]+k? sent,.*\n?/m

/** It prints a usage line after each reply, and exits with 0 whatever happened. */
function read({ stdout }: Output): Transcript {
  const replies = stdout.split(USAGE_LINE)
  return { steps: [], uses: [], turns: null, ending: endingOf(replies.at(-1) ?? '', replies.length - 1) }
}

/** An error that a reply follows was overcome, so only the text after the last reply counts. */
function endingOf(text: string, turns: number): Ending {
  const limit = /^Model \S+ has hit a token limit/m.exec(text)
  if (limit) return { kind: 'gave-up', message: limit[0] }
  const message = text.split('\n').findLast((line) => /^litellm\.\w+: /.test(line))
  if (message === undefined) return { kind: turns > 0 ? 'finished' : 'unknown' }
  return { kind: 'error', message, status: message.includes('AuthenticationError') ? 401 : undefined }
}
