import { join } from 'node:path'
import { z } from 'zod'
import { parseYaml } from '../../files/index.js'
import type { Ending, PresetCall, Output, Preset, Situation, Transcript } from './preset.js'
import { credentialsOf, routeOf, upstreamFor, withoutVersion, withVersion } from './route.js'

const INSTRUCTIONS = 'CONVENTIONS.md'
const SETTINGS = '.aider.conf.yml'
const REQUEST = 'request.md'

export const aider: Preset = {
  // Under Python 3.13 and later, pip finds only a version from 2023.
  install: 'uv tool install --python 3.12 aider-chat',
  signIn: "Set the key of the model's provider.",
  places: { instructions: [INSTRUCTIONS, 'AGENTS.md'] },
  upstream: ({ model, env }) => upstreamFor(routeOf(model, env), env),
  launch,
  read,
}

function launch({ request, model, home, setup, repository, resumes, via, env }: Situation): PresetCall {
  const { provider, name, credentials, baseUrl } = routeOf(model, env)
  return {
    args: [
      ['--model', `${provider}/${name}`, '--message-file', join(home, REQUEST)],
      [INSTRUCTIONS, ...committedReads(repository?.read(SETTINGS))].flatMap((path) => ['--read', path]),
      // With no input it takes each question's default, yes. `--yes-always` would decline shell commands.
      ['--no-fancy-input', '--no-auto-commits', '--no-dirty-commits', '--no-gitignore', '--no-detect-urls'],
      ['--no-check-update', '--no-show-release-notes', '--no-show-model-warnings', '--no-pretty', '--no-stream'],
      ['--no-analytics'],
      ['--chat-history-file', join(home, 'chat.md'), '--input-history-file', join(home, 'input.txt')],
      setup?.effort ? ['--reasoning-effort', setup.effort] : [],
      // It would drop the effort for a model that is not in its list.
      setup?.effort && provider === 'openai' ? ['--no-check-model-accepts-settings'] : [],
      resumes ? ['--restore-chat-history'] : [],
      setup?.args ?? [],
    ].flat(),
    stdin: '',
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
    // It takes a message that starts with / or ! for a command.
    files: { [REQUEST]: request.replace(/^(?=[/!])/, ' ') },
    model: provider === 'openai' ? name : `${provider}/${name}`,
  }
}

const settingsSchema = z.object({ read: z.union([z.string(), z.array(z.string())]) })

/** A `--read` of ours replaces those of the repository's settings, so they are given again. */
function committedReads(settings = ''): string[] {
  try {
    return [parseYaml(settings, settingsSchema, SETTINGS).read].flat()
  } catch {
    // They name none, or aider itself will say what is wrong with them.
    return []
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
