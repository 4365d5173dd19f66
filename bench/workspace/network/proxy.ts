import { once } from 'node:events'
import { createServer, request, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import { request as requestSecurely } from 'node:https'
import { connect, type Socket } from 'node:net'
import { unescape as decodePercents } from 'node:querystring'
import type { Duplex } from 'node:stream'
import { attempt } from '../../files/index.js'
import type { Access } from '../sandbox/policy.js'
import { addressOf, allows, formatAddress, parseHost, type Address, type HostRule } from './hosts.js'
import { proxyFor } from './user-proxy.js'

export type Observer = Pick<Access, 'onRefused' | 'onReached'>

/** A command's only way out. It runs in the harness, and connects to allowed hosts alone. */
export class HostProxy {
  readonly #rules: readonly HostRule[]
  readonly #observer: Observer
  readonly #sockets = new Set<Duplex>()
  #server: Server | undefined
  #closed = false

  constructor(rules: readonly HostRule[], observer: Observer) {
    this.#rules = rules
    this.#observer = observer
  }

  /** Serves a client that speaks to an HTTP proxy. */
  serve(client: Socket): void {
    this.#server ??= createServer({ requestTimeout: 0 }, (asked, answer) => this.#forward(asked, answer)).on(
      'connect',
      (asked, socket, head) => void this.#tunnel(asked, socket, head),
    )
    this.#server.emit('connection', this.#keep(client))
  }

  /** Joins a client to an address that is known to be allowed, whatever the protocol. */
  relay(client: Socket, to: Address): void {
    this.#keep(client)
    this.#dial(to).then(
      (server) => join(client, server),
      () => client.destroy(),
    )
  }

  refuse(host: string): void {
    this.#observer.onRefused?.(host)
  }

  close(): void {
    this.#closed = true
    for (const socket of this.#sockets) socket.destroy()
  }

  async #tunnel({ url = '' }: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const { host, port = 443 } = parseHost(url) ?? {}
    const refusal = this.#refusalOf(host === undefined ? undefined : { host, port })
    const server = host === undefined || refusal ? undefined : await this.#dial({ host, port }).catch(() => undefined)
    if (!server)
      return void client.end(`HTTP/1.1 ${refusal ? '403 Forbidden' : '502 Bad Gateway'}\r\n\r\n${refusal ?? ''}`)
    client.write('HTTP/1.1 200 Connection Established\r\n\r\n')
    server.write(head)
    join(client, server)
  }

  #forward(asked: IncomingMessage, answer: ServerResponse): void {
    const { url = '', method } = asked
    const to = addressOf(url)
    const refusal = this.#refusalOf(to)
    if (!to || refusal) return void answer.writeHead(403).end(refusal)
    const { host, pathname, search, protocol } = new URL(url)
    if (protocol !== 'http:') return void answer.writeHead(400).end('Use CONNECT for https.\n')
    this.#observer.onReached?.()
    const outer = outerProxyFor(to)
    const headers = { ...asked.headers, host, connection: 'close', ...(outer && loginFor(outer)) }
    const onward = outer
      ? clientOf(outer)(outer.origin, { method, headers, path: url, agent: false })
      : request({ ...to, method, headers, path: pathname + search, agent: false })
    onward.on('socket', (socket) => this.#keep(socket))
    onward.on('error', () => (answer.headersSent ? answer.destroy() : answer.writeHead(502).end()))
    answer.on('close', () => onward.destroy())
    asked.pipe(onward).on('response', (reply: IncomingMessage) => {
      reply.on('error', () => answer.destroy())
      if (attempt(() => answer.writeHead(reply.statusCode ?? 502, reply.rawHeaders))) reply.pipe(answer)
      else answer.destroy()
    })
  }

  /** Records a refusal, and words it for the command. */
  #refusalOf(to: Address | undefined): string | undefined {
    if (!to) return 'This is not a request for a proxy.\n'
    if (allows(this.#rules, to)) return undefined
    this.refuse(formatAddress(to))
    return `The sandbox refused ${formatAddress(to)}.\n`
  }

  async #dial(to: Address): Promise<Duplex> {
    this.#observer.onReached?.()
    const outer = outerProxyFor(to)
    if (!outer) {
      const socket = this.#keep(connect({ ...to, allowHalfOpen: true, noDelay: true, autoSelectFamily: true }))
      await once(socket, 'connect')
      return socket
    }
    const path = formatAddress(to)
    const headers = { host: path, ...loginFor(outer) }
    const asking = clientOf(outer)(outer.origin, { method: 'CONNECT', path, headers, agent: false })
    return new Promise((done, fail) => {
      asking.on('socket', (socket) => this.#keep(socket)).on('error', fail)
      asking.end().on('connect', ({ statusCode }, socket, head) => {
        socket.unshift(head)
        if (statusCode === 200) done(socket)
        else fail(new Error(`The proxy answered ${statusCode}.`))
      })
    })
  }

  #keep<Kept extends Duplex>(socket: Kept): Kept {
    this.#sockets.add(socket)
    socket.on('error', () => socket.destroy()).on('close', () => this.#sockets.delete(socket))
    if (this.#closed) socket.destroy()
    return socket
  }
}

/** What sends a command's HTTP clients to the proxy. Its own servers on loopback stay direct. */
export function proxyEnvironment(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`
  const settings = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: 'localhost,127.0.0.1,::1' }
  const upper = Object.entries(settings).map(([name, value]): [string, string] => [name.toUpperCase(), value])
  return { ...settings, ...Object.fromEntries(upper) }
}

function join(one: Duplex, other: Duplex): void {
  one.on('error', () => other.destroy()).pipe(other)
  other.on('error', () => one.destroy()).pipe(one)
}

/** A tunnel does not say what it carries, so the port decides. */
function outerProxyFor(to: Address): URL | undefined {
  const url = proxyFor(to, to.port !== 80, process.env)
  const proxy = url === undefined ? undefined : attempt(() => new URL(url))
  return proxy && /^https?:$/.test(proxy.protocol) ? proxy : undefined
}

function clientOf({ protocol }: URL): typeof request {
  return protocol === 'https:' ? requestSecurely : request
}

function loginFor({ username, password }: URL): Record<string, string> {
  const login = Buffer.from(decodePercents(`${username}:${password}`))
  return username === '' ? {} : { 'proxy-authorization': `Basic ${login.toString('base64')}` }
}
