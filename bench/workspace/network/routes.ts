import { isIP } from 'node:net'
import { isLocalhost, isLoopback, listeningPorts, type Address, type HostRule } from './hosts.js'

/** A connection to `inside`, in a private network, is joined to `outside`. */
export interface Route {
  inside: Address
  outside: Address
}

const WEB_PORTS = [443, 80]

/**
 * The ways out for clients that know no proxy, such as a database driver. A loopback port keeps its address.
 * A name gets a loopback address of its own: `db.test:5432` is reached at `127.77.0.1:5432`.
 */
export function routesFor(rules: readonly HostRule[]): { routes: Route[]; hostsFile: string } {
  const names = [...new Set(rules.map(({ host }) => host))].filter(
    (host) => !isLoopback(host) && !isIP(host) && !host.startsWith('*'),
  )
  const aliases = new Map(names.map((name, index) => [name, `127.77.${Math.floor(index / 250)}.${(index % 250) + 1}`]))
  const routes = rules.flatMap(({ host, port }) => {
    const ports = port === undefined ? (isLoopback(host) ? listeningPorts() : WEB_PORTS) : [port]
    const inside = host === '::1' ? host : isLocalhost(host) ? '127.0.0.1' : isLoopback(host) ? host : aliases.get(host)
    if (inside === undefined) return []
    return ports.map((each) => ({ inside: { host: inside, port: each }, outside: { host, port: each } }))
  })
  const lines = ['127.0.0.1 localhost', '::1 localhost', ...[...aliases].map(([name, alias]) => `${alias} ${name}`)]
  return { routes, hostsFile: `${lines.join('\n')}\n` }
}
