import { isUtf8 } from 'node:buffer'

// A byte that is not UTF-8 is kept as a lone surrogate. Valid text has none, so a reply can never match one.
const STAND_IN_BASE = 0xdc00
const LONE_SURROGATE = /\p{Surrogate}/u
const STAND_IN = /([\udc80-\udcff])/u

export function isUnicode(text: string): boolean {
  return !LONE_SURROGATE.test(text)
}

/** Decodes a file so that `toBytes` gives back every byte, whatever its encoding. */
export function fromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString('utf8')
  return bytes.toString('latin1').split('\n').map(decodeLine).join('\n')
}

function decodeLine(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1')
  if (isUtf8(bytes)) return bytes.toString('utf8')
  return latin1.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(STAND_IN_BASE + byte.charCodeAt(0)))
}

export function toBytes(text: string): Buffer {
  if (isUnicode(text)) return Buffer.from(text)
  const parts = text.split(STAND_IN)
  return Buffer.concat(
    parts.map((part, index) => (index % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - STAND_IN_BASE))),
  )
}
