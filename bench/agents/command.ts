import { existsSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { Fault, MEBIBYTE } from '../files/index.js'
import {
  CappedOutput,
  commandsIn,
  describeEnd,
  imageHas,
  pickEnvironment,
  scriptsOf,
  type Copy,
  type ProcessResult,
} from '../workspace/index.js'
import { clipText } from '../text/index.js'
import { upstreamsIn } from '../model/index.js'
import { hashOfScripts } from '../tasks/index.js'
import type { AgentEnd, Assignment } from './agent.js'
import type { AgentChoice, AgentSettings, ChosenAgent } from './choose.js'
import { behindGateway, direct, GATEWAY_OFF, requireMetered, type Link } from './metered.js'
import { modelHosts } from './model-hosts.js'
import { refuseOtherKeys } from './setup/keys.js'
import type { Setup } from './setup/setup.js'

const OUTPUT_BYTES = 256 * 1024
/** No agent has this much to say: it is stuck, and would hold a core until the time limit. */
const FLOOD_BYTES = 512 * MEBIBYTE
const BASE_URLS = ['OPENAI_BASE_URL', 'ANTHROPIC_BASE_URL', 'GOOGLE_GEMINI_BASE_URL']
const SAYS_NOT_FOUND = /no such file|not found|cannot (?:find|open)|can't open/i

/** Variables that may open a model. */
const HOLDS_KEY =
  /API_?(?:KEY|TOKEN)|^(?:HF_TOKEN|AWS_SECRET_ACCESS_KEY|AWS_BEARER_TOKEN_BEDROCK|GOOGLE_APPLICATION_CREDENTIALS)$/i

/** Any shell line as an agent. It gets the directive on standard input. */
export function chooseCommand(
  command: string,
  choice: AgentChoice,
  { env }: Setup,
  settings: AgentSettings,
): ChosenAgent {
  refuseOtherKeys(choice, 'a command', ['files', 'env'])
  const { gateway } = choice
  const isOff = gateway === 'off'
  const whyUnmetered = isOff ? GATEWAY_OFF : whyNoGateway(settings, env)
  const scripts = hashOfScripts(command)
  return {
    kind: 'external',
    label: command,
    settings: { ...(isOff && { gateway }), ...(scripts && { scripts }) },
    spendsOutside: true,
    check: () => requireMetered(settings, `\`${clipText(command, 200)}\``, whyUnmetered),
    run: (assignment) => {
      if (whyUnmetered !== undefined) assignment.used({ tokens: null, costUsd: null, turns: null })
      const run = (link: Link): Promise<AgentEnd> => runCommand(command, assignment, link, env)
      return isOff ? run(direct(assignment, env)) : behindGateway(assignment, undefined, env, run)
    },
  }
}

/** A command without a key may still have a login or a key file of its own, so it is never taken for free. */
function whyNoGateway({ agentEnv = [], mock }: AgentSettings, env: Setup['env']): string | undefined {
  const handed = { ...pickEnvironment(agentEnv), ...env }
  const upstreams = upstreamsIn(handed, { ...process.env, ...env })
  const replaced = new Set(['', ...upstreams.flatMap(({ keys }) => keys)])
  const [unknownKey] =
    Object.entries(handed).find(([name, value]) => HOLDS_KEY.test(name) && !replaced.has(value.trim())) ?? []
  const cure = 'Give it OPENAI_API_KEY and OPENAI_BASE_URL'
  if (unknownKey !== undefined)
    return `since the gateway does not know ${unknownKey}. ${cure} instead, or give it under another name if it is not a model's key`
  if (upstreams.length > 0) return undefined
  return mock
    ? undefined
    : `if it calls one, since it is given no key. ${cure}, or another provider's, with --agent-env`
}

async function runCommand(
  command: string,
  { directive, workbench, trajectory }: Assignment,
  { env, allowHosts, signal }: Link,
  own: Setup['env'],
): Promise<AgentEnd> {
  trajectory.add('agent', { source: 'user', message: directive })
  const absent = absentScript(command, workbench.copy)
  const flood = new AbortController()
  // Kept as it comes, since a command that is killed gives no result.
  const heard = new CappedOutput(OUTPUT_BYTES)
  let bytes = 0
  const onStdout = (chunk: Buffer): void => {
    heard.add(chunk)
    if ((bytes += chunk.length) > FLOOD_BYTES) flood.abort()
  }
  try {
    const result = await workbench.runAsAgent(command, {
      stdin: directive,
      env,
      allowHosts: [
        ...allowHosts,
        ...modelHosts({ ...pickEnvironment(BASE_URLS), ...workbench.agentAccess().env, ...own }),
      ],
      alwaysProxy: true,
      hostPrograms: true,
      readOnly: workbench.scriptsFor(command),
      mustStart: absent === undefined,
      timeoutMs: Infinity,
      maxOutputBytes: OUTPUT_BYTES,
      onStdout,
      signal: AbortSignal.any([signal, flood.signal]),
    })
    if (absent !== undefined && result.exitCode !== 0) throw cannotStart(command, absent)
    trajectory.add('agent', { source: 'agent', message: result.output, extra: { exit_code: result.exitCode } })
    if (result.exceeded !== undefined) return { unfinished: `The agent's command ${describeEnd(result)}.` }
    return result.exitCode === 0 ? {} : { remark: describeFailure(result), crashed: true }
  } catch (error) {
    trajectory.add('agent', { source: 'agent', message: heard.text() })
    if (!flood.signal.aborted) throw error
    return { unfinished: `The agent's command was stopped after printing ${FLOOD_BYTES / MEBIBYTE} MiB.` }
  }
}

/** An interpreter starts even when its script is not there, and its exit code would then pass for a miss. */
function absentScript(command: string, { root, image }: Copy): string | undefined {
  const [first = []] = commandsIn(command)
  const exists = (path: string): boolean =>
    existsSync(resolve(root, path)) || (image !== undefined && imageHas(image, resolve(image.workdir, path)))
  return scriptsOf(first).find((path) => !/[$`*?[{\\]/.test(path) && !exists(path))
}

function cannotStart(command: string, script: string): Fault {
  const cure =
    !isAbsolute(script) && existsSync(script)
      ? `It runs in a copy of the fixture, so name it as ${resolve(script)}.`
      : 'Check the path.'
  return new Fault('spawn', `Cannot start \`${clipText(command, 200)}\`: there is no ${script}. ${cure}`)
}

function describeFailure(result: ProcessResult): string {
  const lines = (result.stderr.trim() || result.stdout.trim()).split('\n')
  const notFound = lines.find((line) => SAYS_NOT_FOUND.test(line))
  const lastWords = clipText((notFound ?? lines.at(-1) ?? '').trim(), 200)
  const hint =
    notFound && result.capabilities.confinesFiles ? ' In the sandbox, a path outside the copy needs --agent-mount.' : ''
  return `The agent's command ${describeEnd(result)}${lastWords && ` (${lastWords})`}.${hint}`
}
