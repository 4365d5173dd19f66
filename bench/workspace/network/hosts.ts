import { execFileSync } from 'node:child_process'
import { z } from 'zod'
import { attempt, textIn } from '../../files/index.js'

export interface Address {
  /** In lower case. An IPv6 address has no brackets. */
  host: string
  port: number
}

/** Without a port, every port is allowed. `*.example.com` stands for the names beneath it. */
export type HostRule = Pick<Address, 'host'> & { port: number | undefined }

export const ALL_HOSTS = '*'

const RULE = /^(?:((?:\*\.)?[\w-]+(?:\.[\w-]+)*)\.?|\[([\da-f:.]+)\])(?::(\d{1,5}))?$/i

/** One value of `--allow-host`. */
export const allowedHostSchema = z
  .string()
  .trim()
  .refine((text) => text === ALL_HOSTS || parseHost(text) !== undefined, {
    error: ({ input }) =>
      `${JSON.stringify(input)} is not a host. Write HOST or HOST:PORT, such as example.com or localhost:5432, or '*' for all`,
  })

export function parseHost(text: string): HostRule | undefined {
  const [, name, ipv6, digits] = RULE.exec(text) ?? []
  const host = (name ?? ipv6)?.toLowerCase()
  const port = digits === undefined ? undefined : Number(digits)
  return host === undefined || port === 0 || (port ?? 0) > 65_535 ? undefined : { host, port }
}

export function formatAddress({ host, port }: Address): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`
}

/** Where an http or https URL leads. */
export function addressOf(url: string): Address | undefined {
  const parsed = attempt(() => new URL(url))
  if (!parsed || !/^https?:$/.test(parsed.protocol)) return undefined
  const host = parseHost(parsed.hostname)?.host
  return host === undefined
    ? undefined
    : { host, port: Number(parsed.port || (parsed.protocol === 'https:' ? 443 : 80)) }
}

/** These three names allow each other. */
export function isLocalhost(host: string): boolean {
  return ['localhost', '127.0.0.1', '::1'].includes(host)
}

export function isLoopback(host: string): boolean {
  return isLocalhost(host) || /^127(?:\.\d+){3}$/.test(host)
}

export function allows(rules: readonly HostRule[], { host, port }: Address): boolean {
  const matches = (name: string): boolean =>
    name === host || (isLocalhost(name) && isLocalhost(host)) || (name.startsWith('*.') && host.endsWith(name.slice(1)))
  return rules.some((rule) => matches(rule.host) && (rule.port ?? port) === port)
}

/** The TCP ports on which this machine listens now. */
export function listeningPorts(): number[] {
  if (process.platform === 'darwin') {
    const table = execFileSync('/usr/sbin/netstat', ['-an', '-p', 'tcp'], { encoding: 'utf8' })
    return [...new Set([...table.matchAll(/\.(\d+) +\*\.\* +LISTEN/g)].map(([, port]) => Number(port)))]
  }
  const tables = ['tcp', 'tcp6'].map((name) => textIn(`/proc/net/${name}`))
  const listeners = tables.join('').matchAll(/^ *\d+: \w+:(\w{4}) \w+:0000 0A /gm)
  return [...new Set([...listeners].map(([, port = '']) => Number.parseInt(port, 16)))]
}
