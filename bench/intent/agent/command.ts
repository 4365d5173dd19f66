import { MEBIBYTE } from '../../input/text.js'
import { describeEnd, type ProcessResult } from '../../workspace/index.js'
import { clipText } from '../measure/detail.js'
import { scriptsIn } from '../shell-line.js'
import type { AgentRunner } from './agent.js'

const OUTPUT_BYTES = 256 * 1024
/** No agent has this much to say: it is stuck, and would hold a core until the time limit. */
const FLOOD_BYTES = 512 * MEBIBYTE
const SAYS_NOT_FOUND = /no such file|not found|cannot (?:find|open)|can't open/i

/** Any shell line as an agent. It gets the directive on standard input, and the network. */
export function commandAgent(command: string): AgentRunner {
  return async ({ directive, workbench, trajectory, signal }) => {
    trajectory.add('agent', { source: 'user', message: directive })
    const flood = new AbortController()
    // Kept as it comes, since a command that is killed gives no result.
    const head: Buffer[] = []
    let bytes = 0
    const onStdout = (chunk: Buffer): void => {
      if (bytes < OUTPUT_BYTES) head.push(chunk)
      if ((bytes += chunk.length) > FLOOD_BYTES) flood.abort()
    }
    try {
      const result = await workbench.runAsAgent(command, {
        stdin: directive,
        network: true,
        readOnly: scriptsIn(command),
        mustStart: true,
        timeoutMs: Infinity,
        maxOutputBytes: OUTPUT_BYTES,
        onStdout,
        signal: AbortSignal.any([signal, flood.signal]),
      })
      trajectory.add('agent', { source: 'agent', message: result.output, extra: { exit_code: result.exitCode } })
      return { remark: result.exitCode === 0 ? undefined : describeFailure(result) }
    } catch (error) {
      trajectory.add('agent', { source: 'agent', message: Buffer.concat(head).toString() })
      if (!flood.signal.aborted) throw error
      return { unfinished: `The agent's command was stopped after printing ${FLOOD_BYTES / MEBIBYTE} MiB.` }
    }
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
