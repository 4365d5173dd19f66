import { tryParseJson } from '../../files/index.js'
import { secretRedactor } from '../../text/index.js'
import type { Failure } from './response.js'

/** Removes an endpoint's credentials from what it sends back. */
export class Redaction {
  readonly #secrets: readonly string[]
  readonly #fromBody: (text: string) => string

  constructor(secrets: readonly string[]) {
    this.#secrets = secrets.filter((secret) => secret.length > 3)
    // A key such as "placeholder" is a word, and removing it would change the code that a model writes.
    this.#fromBody = secretRedactor(
      {},
      secrets.filter((secret) => !/^[a-z]{1,15}$/i.test(secret)),
    )
  }

  /** A response's text and its JSON value, with no key in either, however the JSON escapes it. */
  body(received: string): { text: string; value: unknown } {
    const text = this.#fromBody(received)
    const value = tryParseJson(text)
    if (value === undefined || this.#secrets.length === 0 || !/\\[u/]/.test(text)) return { text, value }
    const plain = this.#fromBody(JSON.stringify(value))
    return { text: plain, value: tryParseJson(plain) }
  }

  /** In an error, even a short key goes. */
  failure(failure: Failure): Failure {
    const message = this.#secrets.reduce(
      (clean, secret) => clean.replaceAll(secret, '[redacted]').replaceAll(encodeURIComponent(secret), '[redacted]'),
      failure.message,
    )
    return { ...failure, message }
  }
}
