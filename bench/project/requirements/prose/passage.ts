import type { ProseUnit } from './prose-unit.js'
import { withoutNumber } from './boilerplate.js'
import { splitLabel } from './label.js'
import { splitSentences, type Sentence } from './sentences.js'
import { labelOfRow } from './table.js'

/** A unit, cut into sentences. */
export interface Passage extends ProseUnit {
  sentences: (Sentence & { label: string | undefined })[]
}

const PRONOUN_SUBJECT = /^(?:This|It|These|They|That) (?:must|shall|should|may)\b/i
const FIELD_DEFINITION = /^`[^`]+` \(/

export function passageOf(unit: ProseUnit): Passage {
  const { label, rest } = splitLabel(unit.role === 'heading' ? withoutNumber(unit.text) : unit.text)
  const rowLabel = unit.row === undefined || unit.row === unit.text ? undefined : labelOfRow(unit.row)
  const sentences = splitSentences(rest, unit.lines).map(({ text, line }) => {
    const own = splitLabel(text)
    return { text: own.rest, line, label: own.label ?? label ?? rowLabel }
  })
  return { ...unit, sentences: joinFieldDefinition(sentences) }
}

/** "`id` (string) is the name. This MUST be unique." is one requirement: its second half names no subject. */
function joinFieldDefinition(sentences: Passage['sentences']): Passage['sentences'] {
  const [first, second, ...rest] = sentences
  if (!first || !second || !FIELD_DEFINITION.test(first.text) || !PRONOUN_SUBJECT.test(second.text)) return sentences
  return [{ ...first, text: `${first.text} ${second.text}` }, ...rest]
}

/** A paragraph whose lines each open with a label or a number, `FR-001:` or `2.1`, is one unit for each. */
export function splitAtLabels(unit: ProseUnit): ProseUnit[] {
  const opens = (line: string): boolean =>
    /^\d+\.\d+\.? \p{Lu}/u.test(line) || (splitLabel(line).label !== undefined && /^\S+[:：]/.test(line))
  if (unit.role !== 'paragraph' || !opens(unit.text)) return [unit]
  const lines = unit.text.split('\n')
  const starts = lines.flatMap((line, index) => (opens(line) || index === 0 ? [index] : []))
  return starts.map((start, index) => ({
    ...unit,
    text: lines.slice(start, starts[index + 1]).join('\n'),
    lines: unit.lines.slice(start, starts[index + 1]),
  }))
}

export function lastLineOf({ lines }: ProseUnit): number {
  return lines.at(-1) ?? 1
}

export function wordsOf({ sentences }: Passage): string {
  return sentences.map(({ text }) => text).join(' ')
}
