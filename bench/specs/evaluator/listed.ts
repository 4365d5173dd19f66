import { z } from 'zod'
import { rounded } from './grade.js'

const entrySchema = z.object({ text: z.string().min(1), inSpecText: z.boolean().default(true) })

/** Someone's list of a spec's requirements. An entry whose words are not the spec's is left out. */
export const requirementListSchema = z
  .array(z.preprocess((entry) => (typeof entry === 'string' ? { text: entry } : entry), entrySchema))
  .transform((entries) => entries.filter(({ inSpecText }) => inSpecText).map(({ text }) => text))

export interface Agreement {
  listed: number
  found: number
  /** Null for an empty list. */
  recall: number | null
  /** Null when nothing was found. It means something only if the list is exhaustive. */
  precision: number | null
  missed: string[]
  unlisted: string[]
}

/** Compares without markup, case or spacing. Lists quote parts of sentences and runs of them, so either may hold the other. */
export function compareWithList(found: readonly string[], listed: readonly string[]): Agreement {
  const missed = unmatched(listed, found)
  const unlisted = unmatched(found, listed)
  const share = (lacking: string[], all: readonly string[]): number | null =>
    all.length === 0 ? null : rounded(1 - lacking.length / all.length)
  return {
    listed: listed.length,
    found: found.length,
    recall: share(missed, listed),
    precision: share(unlisted, found),
    missed,
    unlisted,
  }
}

function unmatched(texts: readonly string[], others: readonly string[]): string[] {
  const candidates = others.map(lettersOf)
  return texts.filter((text) => {
    const letters = lettersOf(text)
    return !candidates.some((other) => holds(other, letters) || holds(letters, other))
  })
}

/** Lengths must be similar: a few words do not match a sentence, and a sentence does not match a page. */
function holds(whole: string, part: string): boolean {
  return part.length * 5 >= whole.length && whole.includes(part)
}

function lettersOf(text: string): string {
  return text
    .replace(/^\s*(?:o|\d+\.)\s+|\]\([^()]*\)/g, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
}
