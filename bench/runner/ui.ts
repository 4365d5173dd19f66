import type { Settings } from '../experiment/index.js'
import { Interrupt, tell } from '../terminal/index.js'
import type { VitestHost } from './vitest/host.js'

/** Opens stored runs in the vitest UI, until Ctrl-C. */
export async function openUi(paths: string[], settings: Settings): Promise<void> {
  const { VitestHost } = await import('./vitest/host.js')
  const interrupt = new Interrupt()
  const host = await VitestHost.start(settings)
  await showUntilInterrupted(host, paths, settings, interrupt)
  await host.close()
}

export async function showUntilInterrupted(
  host: VitestHost,
  paths: string[],
  settings: Settings,
  interrupt: Interrupt,
): Promise<void> {
  await host.show(paths, settings)
  tell(`The vitest UI stays at ${host.uiAddress} until you press Ctrl-C.`)
  interrupt.graceful = true
  await interrupt.happened
}
