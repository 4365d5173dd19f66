import type { IncomingHttpHeaders } from 'node:http'
import { readBaseUrl, type BaseUrl } from '../base-url.js'
import { Redaction } from '../client/redaction.js'
import { providers, type Upstream } from '../providers.js'

const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key']

/** These describe one connection, and do not cross a proxy. */
const HOP_HEADERS =
  /^(?:host|connection|keep-alive|upgrade|te|trailer|expect|transfer-encoding|content-length|proxy-.*|set-cookie)$/

export function withoutHopHeaders(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)))
}

/** Where a request goes, and with which headers. */
export interface Target {
  url: URL
  headers: IncomingHttpHeaders
}

/**
 * The way to one upstream. The trial's token stands in for a key. Where there is no key to replace, the token is part of
 * the address: `/openai/v1` with a key, `/TOKEN/openai/v1` without.
 */
export class Route {
  /** The path of the base URL that the agent gets. */
  readonly prefix: string
  readonly redaction: Redaction
  /** The variables to name when the key or the address is wrong. */
  readonly variables: { key: string; baseUrl: string }
  readonly holdsKey: boolean
  readonly key: string | undefined
  readonly #base: BaseUrl
  readonly #keys: Map<string, string>

  constructor({ provider, baseUrl, keys }: Upstream, standIn: (key: string) => string, token: string) {
    const known = providers.get(provider)
    this.variables = { key: known?.keys[0] ?? 'the login', baseUrl: known?.baseUrls[0] ?? 'the base URL' }
    this.#base = readBaseUrl(baseUrl, this.variables.baseUrl)
    this.#keys = new Map(keys.map((key) => [standIn(key), key]))
    this.holdsKey = keys.length > 0
    this.key = keys[0]
    this.prefix = `${this.holdsKey ? '' : `/${token}`}/${provider}${this.#base.root}`
    this.redaction = new Redaction([...keys, ...this.#base.secrets])
  }

  /** Undefined unless the request is for this route and has the trial's token. */
  target({ pathname, search }: URL, received: IncomingHttpHeaders): Target | undefined {
    if (!`${pathname}/`.startsWith(`${this.prefix}/`) || /%2e|%5c/i.test(pathname)) return undefined
    const url = new URL(this.#base.url.origin)
    url.pathname = this.#base.root + pathname.slice(this.prefix.length)
    url.search = search
    // A reply that is not compressed can be read as it passes.
    const headers: IncomingHttpHeaders = { ...withoutHopHeaders(received), 'accept-encoding': 'identity' }
    let hasToken = !this.holdsKey
    for (const name of KEY_HEADERS) {
      const [, scheme = '', given = ''] = /^(Bearer +)?(.*)$/i.exec(String(received[name])) ?? []
      const key = this.#keys.get(given)
      if (key !== undefined) headers[name] = scheme + key
      hasToken ||= key !== undefined
    }
    const queryKey = this.#keys.get(url.searchParams.get('key') ?? '')
    if (queryKey !== undefined) url.searchParams.set('key', queryKey)
    return hasToken || queryKey !== undefined ? this.#withBase(url, headers) : undefined
  }

  /** For a request of the gateway's own, to the same path as `url`. */
  own(url: URL, headers: IncomingHttpHeaders): Target {
    return this.#withBase(new URL(url.origin + url.pathname), headers)
  }

  #withBase(url: URL, headers: IncomingHttpHeaders): Target {
    const { url: base, login } = this.#base
    for (const [name, value] of base.searchParams) url.searchParams.set(name, value)
    if (login !== undefined && !(this.holdsKey && headers.authorization)) headers.authorization = login
    return { url, headers }
  }
}
