import { InputError } from '../files/index.js'
import { shellQuote } from '../text/index.js'
import { addressOf, formatAddress } from '../workspace/index.js'
import { presetAgent, type PresetAgent } from './presets/agent.js'
import { presets } from './presets/list.js'
import type { AgentEnd, Assignment } from './agent.js'
import type { AgentChoice, AgentSettings, ChosenAgent } from './choose.js'
import { controlAgents } from './in-process.js'
import { behindGateway, direct, GATEWAY_OFF, requireMetered, type Link } from './metered.js'
import { realPath } from './setup/install.js'
import { refuseOtherKeys } from './setup/keys.js'
import { resolveServers } from './setup/servers.js'
import type { Setup } from './setup/setup.js'

const NO_BASE_URL = "since it takes no base URL with this login or provider. Set a provider's key"

/** An agent CLI, such as codex. */
export function choosePreset(name: string, choice: AgentChoice, setup: Setup, settings: AgentSettings): ChosenAgent {
  const { model, gateway } = choice
  const agent = presetAgent(name, { model, setup, prices: settings.prices, env: { ...process.env, ...setup.env } })
  if (!agent) {
    throw new InputError(
      `There is no agent named "${name}". Choose from ${[...presets.keys(), ...controlAgents.keys()].join(', ')}.`,
    )
  }
  const { places, budgetsEffort } = agent.preset
  const notions = (['skills', 'mcp'] as const).filter((key) => places[key])
  refuseOtherKeys(choice, name, [...notions, 'effort', 'files', 'args', 'env', 'ask'])
  const isOff = gateway === 'off'
  const whyUnseen = isOff ? GATEWAY_OFF : agent.upstream ? undefined : NO_BASE_URL
  return {
    kind: 'external',
    label: name,
    identity: agent.identity,
    settings: isOff ? { gateway } : undefined,
    spendsOutside: true,
    ownModel: agent.model ?? `${name}'s default`,
    places,
    budgetsEffort,
    version: () => agent.version(),
    check: () => {
      agent.check()
      requireMetered(settings, name, whyUnseen)
      if (setup.mayAsk && whyUnseen !== undefined)
        throw new InputError(`The questions of ${name} cannot be answered, ${whyUnseen}, or remove ask=user.`)
    },
    run: (assignment) => {
      const run = (link: Link): Promise<AgentEnd> => runPreset(agent, setup, assignment, link)
      return isOff ? run(direct(assignment, setup.env)) : behindGateway(assignment, agent.upstream, setup.env, run)
    },
  }
}

async function runPreset(agent: PresetAgent, setup: Setup, assignment: Assignment, link: Link): Promise<AgentEnd> {
  const { directive, workbench, trajectory, wire, used, answer } = assignment
  const { copy, template } = workbench
  const variables = { ...workbench.agentAccess().env, ...link.env }
  const servers = resolveServers(setup.servers, variables, copy.root, setup.serverFolders)
  const scripts = Object.values(servers).flatMap(({ command, args }) =>
    command === undefined ? [] : workbench.scriptsFor([command, ...args].map(shellQuote).join(' ')),
  )
  const hosts = Object.values(servers).flatMap(({ url }) => addressOf(url ?? '') ?? [])
  const files = [...template.files, ...setup.files.keys()]
  try {
    return await agent.run({
      request: directive,
      ...link,
      allowHosts: [...link.allowHosts, ...hosts.map(formatAddress)],
      servers,
      repository: { root: copy.pathInside(copy.root), files, read: (path) => workbench.readFile(realPath(copy, path)) },
      execute: (command, options) =>
        workbench.runAsAgent(command, {
          ...options,
          hostPrograms: true,
          readOnly: [...(options.readOnly ?? []), ...scripts],
        }),
      nextRequest: async () => {
        await link.gateway?.settled()
        const { lastWords } = wire
        wire.lastWords = undefined
        return lastWords === undefined ? undefined : answer?.(lastWords)
      },
      onReport: ({ steps, ...usage }) => {
        for (const step of steps) trajectory.add('agent', step)
        used(usage)
      },
    })
  } finally {
    copy.restore(agent.preset.leftovers?.filter((path) => !files.includes(path)) ?? [])
  }
}
