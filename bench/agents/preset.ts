import { InputError } from '../files/index.js'
import { presetAgent } from './presets/agent.js'
import { presets } from './presets/list.js'
import type { Prices } from '../model/index.js'
import type { ChosenAgent } from './choose.js'
import { controlAgents } from './in-process.js'

/** An agent CLI, such as codex, whose output tells its steps, tokens and cost. */
export function choosePreset(name: string, model: string | undefined, prices: Prices | undefined): ChosenAgent {
  const preset = presetAgent(name, { model, prices })
  if (!preset) {
    throw new InputError(
      `There is no agent named "${name}". Choose from ${[...presets.keys(), ...controlAgents.keys()].join(', ')}.`,
    )
  }
  return {
    kind: 'external',
    label: name,
    identity: preset.version,
    spendsOutside: true,
    ownModel: preset.model ?? `${name}'s default`,
    instructionFile: preset.instructionFile,
    check: () => preset.check(),
    run: ({ directive, workbench, trajectory, used, signal }) =>
      preset.run({
        request: directive,
        signal,
        confined: workbench.copy.sandbox.capabilities.confinesFiles,
        execute: (command, options) => workbench.runAsAgent(command, options),
        onReport: ({ steps, ...usage }) => {
          for (const step of steps) trajectory.add('agent', step)
          used(usage)
        },
      }),
  }
}
