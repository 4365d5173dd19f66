import { exitCodes, finish, finishAtOnce, Interrupt, tell, type ExitCode } from '../../terminal/index.js'
import { count, dollars } from '../../text/index.js'
import { CommandMeter, type ModelConfig } from './command-meter.js'
import type { Consent } from './consent.js'
import { CallsStopped } from './stopped.js'

/** Runs a command that may call a model. After a spent budget or Ctrl-C its calls fail, and it saves what it has. */
export async function withMeter(
  flags: Consent,
  loadConfig: () => Promise<ModelConfig>,
  work: (meter: CommandMeter) => Promise<ExitCode>,
): Promise<void> {
  const interrupt = new Interrupt()
  const { signal } = interrupt
  const meter = new CommandMeter({ flags, loadConfig, signal, onCall: () => (interrupt.graceful = true) })
  const code = await interrupt.unlessStuck(work(meter)).catch((error: unknown) => {
    if (signal.aborted) return undefined
    meter.stop ??= new CallsStopped('the command failed')
    throw error
  })
  interrupt.graceful = false
  if (signal.aborted || code === undefined) {
    tell('Interrupted. What was finished is kept.')
    return finishAtOnce(exitCodes.interrupted)
  }
  if (!(meter.stop instanceof CallsStopped)) return finish(code)
  const { calls, costUsd } = meter.bill
  tell(`Stopped: ${meter.stop.message} (${count(calls, 'call')}, cost ${dollars(costUsd)}). What was finished is kept.`)
  finish(code === exitCodes.done ? exitCodes.incomplete : code)
}
