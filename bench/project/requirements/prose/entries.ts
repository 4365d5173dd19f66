import type { Draft, SpecEntry } from '../found-requirement.js'
import { splitLabel } from './label.js'
import { lastLineOf, wordsOf, type Passage } from './passage.js'

/**
 * Gives each draft the entry that it stands in: a labelled line or heading with all that is under it, or else its own
 * paragraph or item.
 */
export function withEntries(drafts: readonly Draft[], passages: readonly Passage[]): Draft[] {
  const entryAt = new Map<number, SpecEntry>()
  let open: { entry: SpecEntry; depth: number } | undefined
  for (const passage of passages) {
    const { role, depth, lines } = passage
    const label = passage.sentences[0]?.label
    const endLine = lastLineOf(passage)
    if (open && label === undefined && depth > open.depth) {
      open.entry.text += `\n${role === 'item' ? '- ' : ''}${wordsOf(passage)}`
      open.entry.endLine = endLine
    } else {
      const entry = { label, text: wordsOf(passage), startLine: lines[0] ?? endLine, endLine }
      open = label === undefined || role === 'cell' ? undefined : { entry, depth: role === 'heading' ? -1 : depth }
      for (const line of lines) if (role !== 'cell') entryAt.set(line, entry)
    }
    for (const line of lines) if (open) entryAt.set(line, open.entry)
  }
  return drafts.map((draft) => {
    const entry = entryAt.get(draft.line)
    return entry && (draft.label ?? entry.label) === entry.label ? { ...draft, label: entry.label, entry } : draft
  })
}

/**
 * Names the criteria of a numbered requirement as Kiro does: the third under "Requirement 2" is 2.3. A list that
 * starts again goes on counting, and a criterion that is written with its whole number keeps that.
 */
export function numberedCriteria(
  passages: readonly Passage[],
  requirement: string,
  last: { number: number },
): Passage[] {
  return passages.map((passage) => {
    const written = new RegExp(String.raw`^(${requirement.replaceAll('.', '\\.')}\.\d+)\.? `).exec(passage.text)?.[1]
    const counted = passage.depth === 1 && passage.ordinal !== undefined
    if (passage.role === 'heading' || (written === undefined && !counted)) return passage
    last.number = Math.max(last.number + 1, passage.ordinal ?? 0)
    const name = splitLabel(passage.text).label ?? written ?? `${requirement}.${last.number}`
    return { ...passage, sentences: passage.sentences.map((sentence) => ({ ...sentence, label: name })) }
  })
}
