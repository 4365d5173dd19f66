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

export function wordsOf({ sentences }: Passage): string {
  return sentences.map(({ text }) => text).join(' ')
}
