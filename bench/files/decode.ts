import { createRequire } from 'node:module'
import type * as Encoding from '@exodus/bytes/encoding-lite.js'

// Loaded on first use, so that a command that reads no file starts without it.
const load: (name: '@exodus/bytes/encoding-lite.js') => typeof Encoding = createRequire(import.meta.url)
let encoding: typeof Encoding | undefined
const library = (): typeof Encoding => (encoding ??= load('@exodus/bytes/encoding-lite.js'))

/**
 * Decodes UTF-8, or UTF-16 with a byte order mark (what PowerShell's `>` writes), and drops the mark. Invalid bytes
 * become U+FFFD, so use it for text that is only scanned. `readText` reads the files that a user hands us.
 */
export function decodeText(bytes: Uint8Array): string {
  return library().legacyHookDecode(bytes)
}

/** Like `decodeText`, but gives undefined when any byte is invalid. */
export function decodeValidText(bytes: Uint8Array, { keepBom = false } = {}): string | undefined {
  const { TextDecoder, getBOMEncoding } = library()
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true, ignoreBOM: keepBom }).decode(bytes)
  } catch {
    return undefined
  }
}

/** Ends every line with LF. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}
