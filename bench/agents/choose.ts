import type { Settings } from '../experiment/index.js'
import { InputError } from '../files/index.js'
import type { BuiltInOptions } from './options.js'
import { agentPrompt, NOBODY_ANSWERS } from './prompts.js'
import { tagged } from '../model/index.js'
import type { Agent, AgentRunner } from './agent.js'
import { builtInAgent } from './built-in.js'
import { chooseCommand } from './command.js'
import { controlAgents, ownAgent } from './in-process.js'
import { refuseOtherKeys, type SetupKeys } from './setup/keys.js'
import type { Places, Setup } from './setup/setup.js'
import { standardTools } from './tools.js'

/** The part of an arm that decides its agent. */
export interface AgentChoice extends SetupKeys {
  /** A shell line that is the agent. It runs in the copy, with the request on standard input. */
  command?: string
  model?: string
  /** An edit format, for which the built-in agent gets an `edit` tool. */
  editTool?: string
  /** Your own function, a preset such as `codex`, or a control: `reference` or `nothing`. */
  agent?: Agent | string
  /** The built-in agent's system prompt, as text. Other agents get it before the request. */
  prompt?: string
  /** `off` hands a preset or a command the real key, unmetered. It is for a program that ignores its base URL. */
  gateway?: 'on' | 'off'
}

export interface ChosenAgent {
  /** An `external` agent calls no model through the harness. */
  kind: 'built-in' | 'function' | 'external'
  label: string
  run: AgentRunner
  /** What sets it apart, for reports. */
  settings?: Record<string, string>
  /** What else makes it the agent that it is. */
  identity?: unknown
  /** It may call a model of its own, at a cost that cannot be estimated. */
  spendsOutside?: boolean
  /** A preset takes the arm's model for itself, in its own naming. */
  ownModel?: string
  /** Where a preset finds instructions, skills and servers. */
  places?: Places
  /** Its program may turn a level of effort into a budget of tokens. */
  budgetsEffort?: boolean
  /** What its program says its version is. */
  version?: () => Promise<string | undefined>
  /** Throws unless it can run here. */
  check?: () => unknown
}

export type AgentSettings = BuiltInOptions &
  Pick<Settings, 'mock' | 'prices' | 'budgetUsd' | 'budgetTokens'> & { agentEnv?: readonly string[] }

export async function chooseAgent(choice: AgentChoice, setup: Setup, settings: AgentSettings): Promise<ChosenAgent> {
  const { agent, command } = choice
  if (choice.editTool !== undefined && (command ?? agent) !== undefined) {
    throw new InputError('Only the built-in agent takes an edit tool. Remove it.')
  }
  if (command !== undefined) return chooseCommand(command, choice, setup, settings)
  if (choice.gateway !== undefined && (typeof agent !== 'string' || controlAgents.has(agent)))
    throw new InputError('Only a preset or a command takes `gateway`. Remove it.')
  if (agent === undefined) {
    refuseOtherKeys(choice, 'the built-in agent', ['files', 'ask'])
    return builtIn(choice, setup, settings)
  }
  if (typeof agent === 'function') {
    refuseOtherKeys(choice, 'your own agent', ['files'])
    const { run, identity } = await builtIn({}, setup, settings)
    return {
      kind: 'function',
      label: 'own',
      run: ownAgent(agent, run, settings.commandTimeout),
      identity: [agent, identity],
    }
  }
  const control = controlAgents.get(agent)
  if (control) {
    refuseOtherKeys(choice, `the control ${agent}`, ['files'])
    return { kind: 'external', label: agent, run: control }
  }
  const preset = (await import('./preset.js')).choosePreset(agent, choice, setup, settings)
  // A preset would spend real money, so under the mock the built-in agent stands in.
  return settings.mock ? { ...(await builtIn(choice, setup, settings)), label: `mock in place of ${agent}` } : preset
}

async function builtIn(
  choice: AgentChoice,
  { instructions, mayAsk }: Setup,
  settings: AgentSettings,
): Promise<ChosenAgent> {
  const format = choice.editTool ?? settings.editTool
  const editTools = format === undefined ? [] : [(await import('./edit-tool.js')).editTool(format)]
  const tools = [...standardTools(settings.commandTimeout), ...editTools]
  const standard = mayAsk ? agentPrompt.text.replace(NOBODY_ANSWERS, '') : agentPrompt.text
  const prompt = [choice.prompt ?? standard, tagged({ repository_instructions: instructions?.text })]
    .join('\n\n')
    .trim()
  return {
    kind: 'built-in',
    label: 'built-in',
    run: builtInAgent({ prompt, tools, maxTurns: settings.maxTurns }),
    settings: { prompt: agentPrompt.version, ...(format !== undefined && { editTool: format }) },
    identity: [prompt, tools.map(({ spec }) => spec)],
  }
}
