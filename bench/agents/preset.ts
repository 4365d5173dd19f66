import { InputError } from '../files/index.js'
import { presetAgent } from './presets/agent.js'
import { presets } from './presets/list.js'
import type { AgentEnd, Assignment } from './agent.js'
import type { AgentChoice, AgentSettings, ChosenAgent } from './choose.js'
import { controlAgents } from './in-process.js'
import { behindGateway, direct, GATEWAY_OFF, requireMetered, type Link } from './metered.js'

const NO_BASE_URL = "since it takes no base URL with this login or provider. Set a provider's key"

/** An agent CLI, such as codex. */
export function choosePreset(name: string, { model, gateway }: AgentChoice, settings: AgentSettings): ChosenAgent {
  const preset = presetAgent(name, { model, prices: settings.prices })
  if (!preset) {
    throw new InputError(
      `There is no agent named "${name}". Choose from ${[...presets.keys(), ...controlAgents.keys()].join(', ')}.`,
    )
  }
  const isOff = gateway === 'off'
  const run = ({ directive, workbench, trajectory, used }: Assignment, link: Link): Promise<AgentEnd> =>
    preset.run({
      request: directive,
      ...link,
      confined: workbench.copy.sandbox.capabilities.confinesFiles,
      execute: (command, options) => workbench.runAsAgent(command, options),
      onReport: ({ steps, ...usage }) => {
        for (const step of steps) trajectory.add('agent', step)
        used(usage)
      },
    })
  return {
    kind: 'external',
    label: name,
    identity: preset.version,
    settings: isOff ? { gateway } : undefined,
    spendsOutside: true,
    ownModel: preset.model ?? `${name}'s default`,
    instructionFile: preset.instructionFile,
    check: () => {
      preset.check()
      requireMetered(settings, name, isOff ? GATEWAY_OFF : preset.upstream ? undefined : NO_BASE_URL)
    },
    run: (assignment) =>
      isOff
        ? run(assignment, direct(assignment))
        : behindGateway(assignment, preset.upstream, (link) => run(assignment, link)),
  }
}
