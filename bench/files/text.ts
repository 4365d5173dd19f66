import { isUtf8 } from 'node:buffer'
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { decodeText, decodeValidText, withLineFeeds } from './decode.js'
import { codeOf, InputError, messageOf } from './errors.js'

export const MEBIBYTE = 1024 * 1024
const FIRST_PIECE = 1 << 16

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
  throw notUtf8(path, decodeText(bytes), options.what)
}

/** Module loaders read every file as UTF-8, and would silently garble another encoding. */
export function requireUtf8(path: string, options: ReadOptions): void {
  const bytes = readBytes(path, options)
  if (!isUtf8(bytes)) throw notUtf8(path, bytes.toString(), options.what)
}

function notUtf8(path: string, garbled: string, what: string): InputError {
  const line = withLineFeeds(garbled).split('\uFFFD', 1).join('').split('\n').length
  return new InputError(`${path}:${line}: this ${what} is not valid UTF-8. Save it as UTF-8.`)
}

export function readBytes(path: string, { what, maxBytes = 16 * MEBIBYTE }: ReadOptions): Buffer {
  try {
    const bytes = readUpTo(path, maxBytes)
    if (bytes) return bytes
  } catch (error) {
    throw new InputError(`${path}: cannot read this ${what}: ${whyUnreadable(error)}`, { cause: error })
  }
  throw new InputError(
    `${path}: this ${what} is over the limit of ${maxBytes / MEBIBYTE} MiB. Split it or cut it down.`,
  )
}

/** Undefined for a longer file. A pipe has no size, so it is read in pieces, and left as soon as it passes the limit. */
function readUpTo(path: string, maxBytes: number): Buffer | undefined {
  const descriptor = openSync(path, 'r')
  try {
    const { size } = fstatSync(descriptor)
    if (size > maxBytes) return undefined
    let bytes = Buffer.allocUnsafe(size > 0 ? size + 1 : FIRST_PIECE)
    for (let length = 0; length <= maxBytes;) {
      if (length === bytes.length) bytes = Buffer.concat([bytes], Math.min(2 * length, maxBytes + 1))
      const read = readSync(descriptor, bytes, length, bytes.length - length, null)
      if (read === 0) return bytes.subarray(0, length)
      length += read
    }
    return undefined
  } finally {
    closeSync(descriptor)
  }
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
