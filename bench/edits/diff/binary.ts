import { createHash } from 'node:crypto'
import { deflateSync } from 'node:zlib'
import { toBytes } from '../bytes.js'

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz'
const BASE_85 = `0123456789${LETTERS}!#$%&()*+-;<=>?@^_\`{|}~`

/** Git's binary form of a change: plain ASCII, so bytes that are not UTF-8 survive JSON and terminals. */
export function binaryPatch(before: string | null, after: string | null): string {
  const bytes = toBytes(after ?? '')
  const packed = deflateSync(bytes)
  const lines = [`index ${blobId(before)}..${blobId(after)}`, 'GIT binary patch', `literal ${bytes.length}`]
  for (let at = 0; at < packed.length; at += LETTERS.length)
    lines.push(encode(packed.subarray(at, at + LETTERS.length)))
  return `${lines.join('\n')}\n\n`
}

function blobId(text: string | null): string {
  if (text === null) return '0'.repeat(40)
  const bytes = toBytes(text)
  return createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
}

/** A letter for the length, then five digits for every four bytes. */
function encode(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4)
  let line = LETTERS.charAt(bytes.length - 1)
  for (let at = 0; at < padded.length; at += 4) {
    const word = padded.readUInt32BE(at)
    for (let power = 4; power >= 0; power--) line += BASE_85.charAt(Math.floor(word / 85 ** power) % 85)
  }
  return line
}
