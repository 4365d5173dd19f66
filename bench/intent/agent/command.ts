import { describeEnd, type ProcessResult } from '../../workspace/index.js'
import { clipText } from '../measure/detail.js'
import { scriptsIn } from '../shell-line.js'
import type { AgentRunner } from './agent.js'

const OUTPUT_BYTES = 256 * 1024
const SAYS_NOT_FOUND = /no such file|not found|cannot (?:find|open)|can't open/i

/** Any shell line as an agent. It gets the directive on standard input, and the network. */
export function commandAgent(command: string): AgentRunner {
  return async ({ directive, workbench, trajectory, signal }) => {
    trajectory.add('agent', { source: 'user', message: directive })
    // Kept as it comes, since a command that is killed at the time limit gives no result.
    let said = ''
    const result = await workbench
      .runAsAgent(command, {
        stdin: directive,
        network: true,
        readOnly: scriptsIn(command),
        mustStart: true,
        timeoutMs: Infinity,
        maxOutputBytes: OUTPUT_BYTES,
        onStdout: (chunk) => {
          if (said.length < OUTPUT_BYTES) said += chunk.toString()
        },
        signal,
      })
      .catch((error: unknown) => {
        trajectory.add('agent', { source: 'agent', message: said })
        throw error
      })
    trajectory.add('agent', { source: 'agent', message: result.output, extra: { exit_code: result.exitCode } })
    return { remark: result.exitCode === 0 ? undefined : describeFailure(result) }
  }
}

function describeFailure(result: ProcessResult): string {
  const lines = result.stderr.trim().split('\n')
  const notFound = lines.find((line) => SAYS_NOT_FOUND.test(line))
  const lastWords = clipText((notFound ?? lines.at(-1) ?? '').trim(), 200)
  const hint =
    notFound && result.isolation === 'bubblewrap' ? ' In the sandbox, a path outside the copy needs --agent-mount.' : ''
  return `The agent's command ${describeEnd(result)}${lastWords && ` (${lastWords})`}.${hint}`
}
