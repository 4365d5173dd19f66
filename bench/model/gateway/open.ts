import type { Gateway, GatewayOptions } from './gateway.js'
import type { GatewayHost } from './ledger.js'

/** Loaded only when an agent needs it, since most commands serve nothing. */
export async function openGateway(options: GatewayOptions, host: GatewayHost): Promise<Gateway> {
  return (await import('./gateway.js')).Gateway.open(options, host)
}
