import { MEBIBYTE } from '../files/index.js'
import { isUnicode } from './bytes.js'
import { synthesizeDiff } from './diff/synthesize.js'
import {
  countRepairs,
  orRefused,
  Refusal,
  refused,
  type EditFormat,
  type EditResult,
  type FileChange,
  type Refused,
} from './outcome.js'
import { readSections } from './parse/reply.js'
import type { Section } from './parse/section.js'
import { planChanges } from './plan.js'
import { memoryTree, type Files, type Tree } from './tree.js'

export const MAX_REPLY_BYTES: number = 16 * MEBIBYTE

export interface ApplyOptions {
  /** Refuse an edit in any other format. */
  format?: EditFormat | undefined
  /** The model ended the reply by itself, so a last hunk that falls short of its counts was not cut off. */
  complete?: boolean | undefined
}

/**
 * Reads the edits in a model's whole reply, repairs what has only one reading, and works out the result.
 * It is pure: nothing is written, and one bad block refuses them all.
 */
export function applyReply(reply: string, files: Files | Tree, options: ApplyOptions = {}): EditResult {
  return withSections(reply, options, (sections): EditResult => {
    const { changes, repairs } = planChanges(sections, typeof files === 'function' ? files : memoryTree(files))
    return {
      outcome: repairs.length === 0 ? 'strict' : 'repaired',
      repairs: countRepairs(repairs),
      diff: synthesizeDiff(changes),
      changes,
    }
  })
}

/** One block, or one file's part of a diff or a patch. */
export interface ParsedEdit {
  format: EditFormat
  /** The likeliest reading, if the reply gives any. Only the files can settle it. */
  path: string | null
  raw: string
}

/** The first step alone: the edits that a reply holds, before any file is seen. */
export function parseReply(
  reply: string,
  options: ApplyOptions = {},
): { outcome: 'parsed'; edits: ParsedEdit[] } | Refused {
  return withSections(reply, options, (sections) => ({
    outcome: 'parsed' as const,
    edits: sections.map(({ format, name, raw }) => ({ format, path: name.fresh ?? name.readings.at(-1) ?? null, raw })),
  }))
}

function withSections<Result>(
  reply: string,
  { format, complete = false }: ApplyOptions,
  use: (sections: Section[]) => Result,
): Result | Refused {
  if (reply.length > MAX_REPLY_BYTES || Buffer.byteLength(reply) > MAX_REPLY_BYTES) return replyTooLarge(reply)
  if (!isUnicode(reply)) return refused('encoding', 'The reply is not valid UTF-8. Send it as UTF-8.', reply)
  return orRefused(reply, () => {
    const sections = readSections(reply, complete)
    const other = format && sections.find((section) => section.format !== format)
    if (other)
      throw new Refusal('wrong-format', `The edit is in the ${other.format} format. Send it as ${format}.`, other.raw)
    return use(sections)
  })
}

export function replyTooLarge(start: string): Refused {
  return refused(
    'too-large',
    `The reply is over the limit of ${MAX_REPLY_BYTES / MEBIBYTE} MiB. Send it in smaller parts.`,
    start.slice(0, 200),
  )
}

/** The files as they are after these changes. */
export function withChanges(
  files: Readonly<Record<string, string>>,
  changes: readonly FileChange[],
): Record<string, string> {
  const next = new Map(Object.entries(files))
  for (const { path, after } of changes) {
    if (after === null) next.delete(path)
    else next.set(path, after)
  }
  return Object.fromEntries(next)
}
