import { unescape } from 'node:querystring'
import { InputError } from '../files/index.js'

/** An endpoint's address as the user gave it, read the same way for our client and for the gateway. */
export interface BaseUrl {
  /** Without `user:password@`. */
  url: URL
  /** The path that a protocol's own follows: `/v1`, for `/v1/` and for `/v1/responses`. */
  root: string
  /** The `authorization` header for `user:password@`. */
  login: string | undefined
  /** What the address holds that must never be shown. */
  secrets: string[]
}

export function readBaseUrl(text: string, variable: string): BaseUrl {
  const url = URL.canParse(text) ? new URL(text) : undefined
  // The value is not quoted, since a key pasted into the wrong variable would then be printed.
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new InputError(`${variable} must be an http:// or https:// address, such as http://localhost:11434/v1.`)
  const [user, password] = [unescape(url.username), unescape(url.password)]
  const encoded = (user || password) && Buffer.from(`${user}:${password}`).toString('base64')
  const inQuery = [...url.searchParams].flatMap(([name, value]) => (/key|token|secret/i.test(name) ? [value] : []))
  url.username = ''
  url.password = ''
  return {
    url,
    root: url.pathname.replace(/\/+/g, '/').replace(/(?:\/(?:chat\/completions|responses|messages))?\/?$/, ''),
    login: encoded ? `Basic ${encoded}` : undefined,
    secrets: [password, encoded, ...inQuery].filter(Boolean),
  }
}
