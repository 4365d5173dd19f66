import { basename } from 'node:path'
import { InputError } from '../input/errors.js'
import { readText } from '../input/text.js'
import { fingerprint } from '../text/hash.js'
import type { Agent, AgentRunner } from './agent/agent.js'
import { builtInAgent } from './agent/built-in.js'
import { commandAgent } from './agent/command.js'
import { controlAgents, ownAgent } from './agent/in-process.js'
import { standardTools } from './agent/tools.js'
import { intentLayer } from './layer/intent-layer.js'
import { mapAndAnswer, type Layer } from './layer/layer.js'
import type { ArmSpec, IntentSettings } from './options.js'
import { agentPrompt, intentPrompt, recompilePrompt, tagged } from './prompts.js'

/** One way of turning a request into a change. With no key set, it is the built-in agent given the request verbatim. */
export interface IntentArm extends Pick<ArmSpec, 'command' | 'model' | 'instructions' | 'editTool'> {
  layer?: Layer
  /** Your own function, a preset such as `codex`, or a control: `reference` or `nothing`. */
  agent?: Agent | string
  /** The built-in agent's system prompt, as text. Other agents get it before the request. */
  prompt?: string
  /** Change it when your layer or agent changes in a way that its own source does not show. */
  version?: string
}

/** An arm with its files read and its agent chosen. */
export interface ReadyArm {
  layer: Layer | undefined
  agent: AgentRunner
  kind: 'built-in' | 'function' | 'external'
  /** Names its agent. */
  label: string
  /** Goes before the directive, for agents whose system prompt is not ours to set. */
  preface: string | undefined
  instructions: { name: string; text: string } | undefined
  /** For its calls through the harness. */
  model: string | undefined
  /** Whether it makes any. */
  callsModel: boolean
  /** Under the mock, its outcome is the script's alone. */
  isScripted: boolean
  settings: Record<string, string>
  version: string
}

const layers = { intent: intentLayer, map: mapAndAnswer, none: undefined }

/** The arm that `--arm`, `--agent` or a config file describes. */
export function armFromSpec({ name: _name, layer = 'none', prompt, ...rest }: ArmSpec): IntentArm {
  return { ...rest, layer: layers[layer], prompt: prompt && readText(prompt, { what: 'prompt file' }) }
}

export async function readyArm(name: string, arm: IntentArm, settings: IntentSettings): Promise<ReadyArm> {
  const { layer, prompt } = arm
  const instructions =
    arm.instructions === undefined
      ? undefined
      : { name: basename(arm.instructions), text: readText(arm.instructions, { what: 'instruction file' }) }
  const { kind, label, agent } = await chooseAgent(name, arm, instructions?.text, settings)
  return {
    layer,
    agent,
    kind,
    label,
    preface: kind === 'built-in' ? undefined : prompt,
    instructions,
    model: arm.model,
    callsModel: kind !== 'external' || (layer !== undefined && layer !== mapAndAnswer),
    isScripted: kind === 'built-in' && Object.values(layers).includes(layer),
    settings: {
      agent: label,
      layer: Object.entries(layers).find(([, known]) => known === layer)?.[0] ?? 'own',
      ...(kind === 'built-in' && { prompt: agentPrompt.version }),
      ...(prompt !== undefined && { prompt: `own ${fingerprint(prompt)}` }),
      ...(instructions && { instructions: `${instructions.name} ${fingerprint(instructions.text)}` }),
    },
    version: fingerprint([
      arm.version,
      arm.agent,
      kind === 'built-in' && agentPrompt,
      layer === intentLayer ? [intentPrompt, recompilePrompt] : layer,
    ]),
  }
}

async function chooseAgent(
  name: string,
  { agent, command, prompt = agentPrompt.text }: IntentArm,
  instructions: string | undefined,
  { maxTurns, commandTimeout }: IntentSettings,
): Promise<Pick<ReadyArm, 'kind' | 'label' | 'agent'>> {
  if (command !== undefined) return { kind: 'external', label: command, agent: commandAgent(command) }
  if (typeof agent === 'function') return { kind: 'function', label: 'own', agent: ownAgent(agent, commandTimeout) }
  if (agent !== undefined) {
    const control = controlAgents.get(agent)
    if (control) return { kind: 'external', label: agent, agent: control }
    throw new InputError(`Arm ${name}: there is no agent named "${agent}".`)
  }
  const system = [prompt, tagged({ repository_instructions: instructions })].join('\n\n').trim()
  return {
    kind: 'built-in',
    label: 'built-in',
    agent: builtInAgent({ prompt: system, tools: standardTools(commandTimeout), maxTurns }),
  }
}
