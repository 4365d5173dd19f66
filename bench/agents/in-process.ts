import { applySolution } from '../tasks/index.js'
import type { Agent, AgentEnd, AgentRunner } from './agent.js'
import { COMMAND_OUTPUT_BYTES } from './tools.js'

/** The ceiling and the floor of a task set. Neither needs a model. */
export const controlAgents: ReadonlyMap<string, AgentRunner> = new Map<string, AgentRunner>([
  [
    'reference',
    async ({ directive, workbench, trajectory, signal }) => {
      trajectory.add('agent', { source: 'user', message: directive })
      await applySolution(workbench, 'reference', signal)
      return {}
    },
  ],
  [
    'nothing',
    async ({ directive, trajectory }) => {
      trajectory.add('agent', { source: 'user', message: directive })
      return {}
    },
  ],
])

export function ownAgent(agent: Agent, builtIn: AgentRunner, commandSeconds: number): AgentRunner {
  return async (assignment) => {
    const { directive, chat, signal, workbench, trajectory } = assignment
    let end: AgentEnd = {}
    trajectory.add('agent', { source: 'user', message: directive })
    const limits = { timeoutMs: 1000 * commandSeconds, maxOutputBytes: COMMAND_OUTPUT_BYTES, signal }
    await agent({
      directive,
      chat,
      signal,
      folder: workbench.copy.root,
      run: (line) => workbench.runAsAgent(line, limits),
      builtIn: async (told) => {
        end = await builtIn({ ...assignment, directive: told })
      },
    })
    return end
  }
}
