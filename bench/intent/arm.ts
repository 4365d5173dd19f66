import { versionStamp } from '../experiment/index.js'
import { InputError, readText } from '../files/index.js'
import { fingerprint } from '../text/index.js'
import {
  chooseAgent,
  describeSetup,
  instructionFileOf,
  mayAskPrompt,
  readSetup,
  type AgentChoice,
  type AgentSettings,
  type ChosenAgent,
  type Placed,
} from '../agents/index.js'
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
export interface ReadyArm extends Placed {
  layer: Layer | undefined
  agent: ChosenAgent
  /** Goes before the directive, for agents whose system prompt is not ours to set. */
  preface: string | undefined
  /** The arms for which it is a control. */
  others: Placed[]
  /** The efforts of the arms that differ from it in nothing else. */
  rivalEfforts?: string[]
  /** What the user has set, but that cannot reach its agent. */
  notApplied: string[]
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

/** `ownAgentOnly` names the run's settings that the user has set, and that only an agent of our own can follow. */
export async function readyArm(
  name: string,
  arm: IntentArm,
  settings: AgentSettings,
  ownAgentOnly: readonly string[],
): Promise<ReadyArm> {
  try {
    const setup = readSetup(arm, settings.agentEnv)
    return assemble(arm, setup, await chooseAgent(arm, setup, settings), ownAgentOnly)
  } catch (error) {
    throw error instanceof InputError ? new InputError(`Arm ${name}: ${error.message}`) : error
  }
}

function assemble(
  arm: IntentArm,
  setup: Placed['setup'],
  agent: ChosenAgent,
  ownAgentOnly: readonly string[],
): ReadyArm {
  const { layer, prompt } = arm
  const { instructions } = setup
  const placed = { setup, places: agent.places }
  // A preset follows its arm's `model=`, and never the run's. A command follows neither.
  const isModelIdle = arm.model === undefined ? ownAgentOnly.includes('model') : agent.ownModel === undefined
  const unheeded = [...(isModelIdle ? ['model'] : []), ...ownAgentOnly.filter((key) => key !== 'model')]
  const layerName = Object.entries(layers).find(([, known]) => known === layer)?.[0]
  return {
    layer,
    agent,
    preface: agent.kind === 'built-in' ? undefined : prompt,
    ...placed,
    others: [],
    informed: arm.informed === true,
    notApplied: agent.spendsOutside ? unheeded : [],
    model: agent.ownModel ?? arm.model,
    callsModel: agent.kind !== 'external' || (layer !== undefined && layer !== mapAndAnswer),
    isScripted: agent.kind === 'built-in' && layerName !== undefined,
    settings: {
      agent: agent.label,
      layer: layerName ?? 'own',
      ...agent.settings,
      ...(arm.informed && { informed: 'true' }),
      ...(prompt !== undefined && { prompt: `own ${fingerprint(prompt)}` }),
      ...(instructions && { instructions: `${instructionFileOf(placed)} ${fingerprint(instructions.text)}` }),
      ...describeSetup(setup),
    },
    version: fingerprint([arm.version, agent.identity, identityOf(layer), ...(setup.mayAsk ? [mayAskPrompt] : [])]),
  }
}

/** Our own layers are identified by their prompts or version, and a user's by its source. */
function identityOf(layer: Layer | undefined): unknown {
  if (layer === intentLayer) return [intentPrompt, recompilePrompt]
  return layer === mapAndAnswer ? versionStamp('map layer 1') : layer
}

function butEffort({ settings: { effort: _effort, ...rest }, model, version }: ReadyArm): string {
  return fingerprint([rest, model, version])
}

/** A fixture often holds what is being tested. An arm that does not have it must not find it there. */
export function asControlFor(others: readonly ReadyArm[], arm: ReadyArm): ReadyArm {
  const lacksInstructions = !arm.setup.instructions && others.some(({ setup }) => setup.instructions)
  return {
    ...arm,
    others: [...others],
    rivalEfforts: others.flatMap((other) => (butEffort(other) === butEffort(arm) ? (other.setup.effort ?? []) : [])),
    settings: { ...arm.settings, ...(lacksInstructions && { instructions: 'none' }) },
  }
}
