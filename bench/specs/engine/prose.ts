import { groupBy } from '../../text/index.js'
import { occurrenceCounter } from '../occurrences.js'
import type { ProseUnit } from './prose-unit.js'
import { sectionKind, type SectionKind } from './boilerplate.js'
import type { FoundRequirement } from './found-requirement.js'
import { definesKeywords, hasCapitalKeyword, type Leniency } from './keywords.js'
import { passageOf, type Passage } from './passage.js'
import { sectionRequirements } from './section.js'

/** Finds the requirements of a prose spec. Each section is read alone, so that adding one takes no item away. */
export function extractRequirements(units: readonly ProseUnit[]): FoundRequirement[] {
  const passages = units.map(passageOf)
  // A spec that adopts RFC 2119, and writes its keywords in capitals, means nothing binding by the lower-case words.
  const capitalsOnly = anySentence(passages, definesKeywords) && anySentence(passages, hasCapitalKeyword)
  const occurrenceOf = occurrenceCounter()
  return [...groupBy(passages, ({ headings }) => headings)].flatMap(([headings, section]) => {
    const kind = sectionKind(headings)
    if (kind === 'boilerplate') return []
    const leniency = capitalsOnly ? 'capitals' : leniencyOf(kind, anySentence(section, hasCapitalKeyword))
    const listed = kind === 'criteria' || (kind === 'requirements' && leniency === 'advice')
    const path = headings.map((heading) => `/${slugOf(heading)}`).join('')
    const drafts = sectionRequirements(section, leniency, listed)
    return drafts.map((draft) => ({ ...draft, ptr: `${path}/${occurrenceOf(path)}`, section: headings.join(' › ') }))
  })
}

function leniencyOf(kind: SectionKind, usesCapitals: boolean): Leniency {
  if (kind === 'doubtful') return 'capitals'
  // Under "Requirement 4.2", the sentence with capitals is the requirement, and the others explain it.
  if (usesCapitals) return kind === 'one-requirement' ? 'capitals' : 'firm'
  return kind === 'commentary' ? 'firm' : 'advice'
}

function anySentence(passages: readonly Passage[], test: (sentence: string) => boolean): boolean {
  return passages.some(({ sentences }) => sentences.some(({ text }) => test(text)))
}

function slugOf(heading: string): string {
  const words = heading.toLowerCase().match(/\d+(?:\.\d+)+|[\p{L}\p{N}]+/gu) ?? ['section']
  return words.slice(0, 10).join('-')
}
