import { sandboxFor, whyNoSandbox, type SandboxMode } from '../workspace/index.js'

let warned = false

/** Says once that commands run outside the sandbox, if they do. */
export async function warnIfUnconfined(mode: SandboxMode): Promise<void> {
  if ((await sandboxFor(mode)).capabilities.confinesFiles || warned) return
  warned = true
  const why = mode === 'off' ? 'the sandbox is off' : await whyNoSandbox()
  process.stderr.write(
    `warning: this run is unconfined, since ${why}. Agents' commands and checks can reach all that you can, the tasks' answers included.\n`,
  )
}
