import { readFileSync, statSync } from 'node:fs'
import { decodeText, decodeValidText, withLineFeeds } from './decode.js'
import { codeOf, InputError, messageOf } from './errors.js'

export const MEBIBYTE = 1024 * 1024

export interface ReadOptions {
  /** What the file should be, for messages: "task file". */
  what: string
  /** Default 16 MiB. */
  maxBytes?: number
}

/** Reads a text file that a user wrote, with LF line endings. Refuses one that does not decode. */
export function readText(path: string, options: ReadOptions): string {
  const bytes = readBytes(path, options)
  const text = decodeValidText(bytes)
  if (text !== undefined) return withLineFeeds(text)
  const line = withLineFeeds(decodeText(bytes)).split('\uFFFD', 1).join('').split('\n').length
  throw new InputError(`${path}:${line}: this ${options.what} is not valid UTF-8. Save it as UTF-8.`)
}

export function readBytes(path: string, { what, maxBytes = 16 * MEBIBYTE }: ReadOptions): Buffer {
  try {
    // A pipe has no size until it is read.
    const bytes = statSync(path).size <= maxBytes ? readFileSync(path) : undefined
    if (bytes && bytes.length <= maxBytes) return bytes
  } catch (error) {
    throw new InputError(`${path}: cannot read this ${what}: ${whyUnreadable(error)}`, { cause: error })
  }
  throw new InputError(
    `${path}: this ${what} is over the limit of ${maxBytes / MEBIBYTE} MiB. Split it or cut it down.`,
  )
}

/** Data that was copied from a chat or a manual often still has its Markdown code fence. */
export function refuseFence(text: string, source: string, line = 1): void {
  if (!/^\s*```/.test(text)) return
  throw new InputError(`${source}:${line}: this is wrapped in a Markdown code fence. Remove the \`\`\` lines.`)
}

function whyUnreadable(error: unknown): string {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return 'it does not exist. Check the path.'
  if (codeOf(error) === 'EISDIR') return 'it is a folder. Name a file.'
  return codeOf(error) === 'EACCES' ? 'permission is denied. Check its mode and owner.' : messageOf(error)
}
