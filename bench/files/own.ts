import { closeSync, fstatSync, lstatSync, openSync, readFileSync, readSync, rmSync } from 'node:fs'
import { attempt } from './attempt.js'
import { InputError } from './errors.js'
import { writeWhole } from './write.js'

/**
 * How a file shows that intentbench wrote it: a pattern in its first or last 64 KiB, or a test of its path. The proof is
 * in the file, so it holds for a copied or committed one, and ends when the user saves their own over it.
 */
export type Signature = RegExp | ((path: string) => boolean)

export interface OwnFile {
  path: string
  content: string | Uint8Array
  /** Without one, only the same content may be there already. */
  signature?: Signature | undefined
}

/** The flag that chose the place, for the message. Null when the place is fixed. */
type Flag = string | null

const END_BYTES = 1 << 16

/** Whether nothing of the user's lies at this path: nothing at all, an empty file, or a file with the signature. */
export function isFreeOrOwn(path: string, signature: Signature): boolean {
  const found = attempt(() => lstatSync(path))
  if (!found) return true
  if (!found.isFile()) return false
  if (found.size === 0) return true
  try {
    return signature instanceof RegExp ? signature.test(endsOf(path)) : signature(path)
  } catch {
    // What cannot be read or parsed is not ours.
    return false
  }
}

/** Refuses a path that holds something of the user's. Call it before costly work whose result goes there. */
export function requireOwn(path: string, signature: Signature, flag: Flag = '--out'): void {
  if (!isFreeOrOwn(path, signature)) throw notOurs(path, flag)
}

export function notOurs(path: string, flag: Flag = '--out'): InputError {
  return new InputError(
    `${path}: intentbench did not write this, and will not replace or move it. Move it away${flag ? `, or choose another ${flag}` : ''}.`,
  )
}

/** Writes files where a user's may lie. If any would replace one of those, none is written. */
export function writeOwn(files: readonly OwnFile[], flag: Flag = '--out'): void {
  for (const { path, content, signature } of files) {
    if (!(signature && isFreeOrOwn(path, signature))) requireOwn(path, holding(content), flag)
  }
  for (const { path, content } of files) writeWhole(path, content)
}

/** Removes a file, unless it is the user's. */
export function removeOwn(path: string, signature: Signature): void {
  if (isFreeOrOwn(path, signature)) rmSync(path, { force: true })
}

/** The signature of a file that has exactly this content. */
export function holding(content: string | Uint8Array): Signature {
  return (path) =>
    lstatSync(path).size === Buffer.byteLength(content) && readFileSync(path).equals(Buffer.from(content))
}

function endsOf(path: string): string {
  const descriptor = openSync(path, 'r')
  try {
    const { size } = fstatSync(descriptor)
    const ends = Buffer.alloc(Math.min(size, 2 * END_BYTES))
    const head = readSync(descriptor, ends, 0, Math.min(size, END_BYTES), 0)
    readSync(descriptor, ends, head, ends.length - head, size - (ends.length - head))
    return ends.toString().replace(/^\uFEFF/, '')
  } finally {
    closeSync(descriptor)
  }
}
