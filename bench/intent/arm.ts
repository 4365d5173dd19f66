import { basename } from 'node:path'
import { versionStamp } from '../experiment/index.js'
import { InputError, readText } from '../files/index.js'
import { fingerprint } from '../text/index.js'
import { chooseAgent, type AgentChoice, type AgentSettings, type ChosenAgent } from '../agents/index.js'
import { intentLayer } from './layer/intent-layer.js'
import { mapAndAnswer, type Layer } from './layer/layer.js'
import type { ArmSpec } from './options.js'
import { intentPrompt, recompilePrompt } from './prompts.js'

/** One way of turning a request into a change. With no key set, it is the built-in agent given the request verbatim. */
export interface IntentArm extends AgentChoice, Pick<ArmSpec, 'instructions' | 'informed'> {
  layer?: Layer
  /** Change it when your layer or agent changes in a way that its own source does not show. */
  version?: string
}

/** An arm with its files read and its agent chosen. */
export interface ReadyArm {
  layer: Layer | undefined
  agent: ChosenAgent
  /** Goes before the directive, for agents whose system prompt is not ours to set. */
  preface: string | undefined
  instructions: { name: string; text: string } | undefined
  /** Instruction files that it must not find in a fixture. */
  withheld: string[]
  /** It is shown the hidden tests. */
  informed: boolean
  /** The model that its records name. */
  model: string | undefined
  /** Whether it calls a model through the harness. */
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

export async function readyArm(name: string, arm: IntentArm, settings: AgentSettings): Promise<ReadyArm> {
  const { layer, prompt, instructions: file } = arm
  const text = file === undefined ? undefined : readText(file, { what: 'instruction file' })
  const agent = await chooseAgent(arm, text, settings).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(`Arm ${name}: ${error.message}`) : error
  })
  const instructions = text === undefined ? undefined : { name: agent.instructionFile ?? basename(`${file}`), text }
  const layerName = Object.entries(layers).find(([, known]) => known === layer)?.[0]
  return {
    layer,
    agent,
    preface: agent.kind === 'built-in' ? undefined : prompt,
    instructions,
    withheld: [],
    informed: arm.informed === true,
    model: agent.ownModel ?? arm.model,
    callsModel: agent.kind !== 'external' || (layer !== undefined && layer !== mapAndAnswer),
    isScripted: agent.kind === 'built-in' && layerName !== undefined,
    settings: {
      agent: agent.label,
      layer: layerName ?? 'own',
      ...agent.settings,
      ...(arm.informed && { informed: 'true' }),
      ...(prompt !== undefined && { prompt: `own ${fingerprint(prompt)}` }),
      ...(instructions && { instructions: `${instructions.name} ${fingerprint(instructions.text)}` }),
    },
    version: fingerprint([arm.version, agent.identity, identityOf(layer)]),
  }
}

/** Our own layers are identified by their prompts or version, and a user's by its source. */
function identityOf(layer: Layer | undefined): unknown {
  if (layer === intentLayer) return [intentPrompt, recompilePrompt]
  return layer === mapAndAnswer ? versionStamp('map layer 1') : layer
}

/** A fixture often holds the instruction file that is being tested. The arm without instructions must not find it. */
export function asControlFor(others: readonly ReadyArm[], arm: ReadyArm): ReadyArm {
  const onTrial = others.flatMap(({ instructions }) => instructions?.name ?? [])
  if (arm.instructions || onTrial.length === 0) return arm
  const withheld = [...new Set([...onTrial, arm.agent.instructionFile ?? []].flat())]
  return { ...arm, withheld, settings: { ...arm.settings, instructions: 'none' } }
}
