import { tell } from '../terminal/index.js'
import { sandboxFor, whyNoSandbox, type SandboxMode } from '../workspace/index.js'

let warned = false

/** Says once that commands run outside the sandbox, or what the sandbox leaves open. */
export async function warnIfUnconfined(mode: SandboxMode): Promise<void> {
  const { name, capabilities, leavesOpen } = await sandboxFor(mode)
  if (warned || (capabilities.confinesFiles && !leavesOpen)) return
  warned = true
  if (leavesOpen) return tell(`note: the sandbox is ${name}, in which ${leavesOpen}.`)
  const why = mode === 'off' ? 'the sandbox is off' : await whyNoSandbox()
  tell(
    `warning: this run is unconfined, since ${why}. Agents' commands and checks have all your permissions, and can read the tasks' answers.`,
  )
}
