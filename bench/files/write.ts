import { closeSync, constants, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { codeOf, messageOf, StorageError } from './errors.js'
import { kindOf } from './paths.js'

const WRITE_BYTES = 1 << 18
/** Never follow a link at the draft's path: it could point to any file. */
const AFRESH = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | constants.O_NOFOLLOW

const IN_THE_WAY = 'a file lies where a folder is needed. Choose another path.'
const FORBIDDEN = 'permission is denied. Choose a place that you can write to.'
const FULL = 'the disk is full. Free some space, or choose another place.'
const TROUBLES: Record<string, string> = {
  EEXIST: IN_THE_WAY,
  ENOTDIR: IN_THE_WAY,
  EISDIR: 'it is a folder. Name a file.',
  EACCES: FORBIDDEN,
  EPERM: FORBIDDEN,
  EROFS: FORBIDDEN,
  ENOSPC: FULL,
  EDQUOT: FULL,
}

/** Runs a write, and turns its failure into an error that names the file and the cure. */
export function storing<Value>(path: string, write: () => Value): Value {
  try {
    return write()
  } catch (cause) {
    if (cause instanceof StorageError) throw cause
    const trouble = TROUBLES[codeOf(cause) ?? ''] ?? `${messageOf(cause)}. Choose another place.`
    throw new StorageError(`${path}: cannot write: ${trouble}`, { cause })
  }
}

/** Writes a whole file or leaves the old one, never half of it. A `durable` one is on the disk before any later one. */
export function writeWhole(
  path: string,
  content: string | Uint8Array | Generator<string>,
  { durable = false }: { durable?: boolean } = {},
): void {
  const draft = `${path}.part`
  try {
    storing(path, () => {
      mkdirSync(dirname(path), { recursive: true })
      const descriptor = openSync(draft, AFRESH)
      try {
        const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : joined(content)
        for (const piece of pieces) writeFileSync(descriptor, piece)
        if (durable) fsyncSync(descriptor)
      } finally {
        closeSync(descriptor)
      }
      renameSync(draft, path)
    })
  } catch (error) {
    if (kindOf(draft) === 'file') rmSync(draft)
    throw error
  }
}

/** JSON as it is stored. */
export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`
}

function* joined(pieces: Iterable<string>): Generator<string> {
  let pending = ''
  for (const piece of pieces) {
    pending += piece
    if (pending.length < WRITE_BYTES) continue
    yield pending
    pending = ''
  }
  yield pending
}
