import { groupBy, occurrenceCounter } from '../../../text/index.js'
import type { Draft, FoundRequirement } from '../found-requirement.js'
import {
  blockRequirement,
  blockTitleOf,
  edgeCases,
  loneScenario,
  namesScenario,
  priorityIn,
  requirementNumberOf,
  storyRequirement,
} from './blocks.js'
import { namesCriteria, sectionKind, type SectionKind } from './boilerplate.js'
import { numberedCriteria, withEntries } from './entries.js'
import { definesKeywords, hasCapitalKeyword, type Leniency } from './keywords.js'
import { passageOf, splitAtLabels, type Passage } from './passage.js'
import type { ProseUnit } from './prose-unit.js'
import { sectionRequirements } from './section.js'
import { isExcluded, withoutWithdrawn } from './withdrawn.js'

interface Section {
  headings: readonly string[]
  passages: Passage[]
}

/** Finds the requirements of a prose spec. Each section is read alone, so that adding one takes no item away. */
export function extractRequirements(units: readonly ProseUnit[]): FoundRequirement[] {
  const passages = withoutWithdrawn(units.flatMap(splitAtLabels)).map(passageOf)
  // A spec that adopts RFC 2119, and writes its keywords in capitals, means nothing binding by the lower-case words.
  const capitalsOnly = anySentence(passages, definesKeywords) && anySentence(passages, hasCapitalKeyword)
  const sections = sectionsOf(passages)
  const rankOf = ranker(sections)
  const occurrenceOf = occurrenceCounter()
  const counters = new Map<string, { number: number }>()
  return sections.flatMap((section) => {
    const { headings } = section
    const path = headings.map((heading) => `/${slugOf(heading)}`).join('')
    const rank = rankOf(headings)
    return draftsOf(section, capitalsOnly, counters).map((draft) => ({
      ...draft,
      ptr: `${path}/${occurrenceOf(path)}`,
      section: headings.join(' › '),
      ...(rank !== undefined && { rank }),
    }))
  })
}

/** The sections that can demand something. A block or a story takes in its scenarios' sections. */
function sectionsOf(passages: readonly Passage[]): Section[] {
  const sections: Section[] = []
  for (const [headings, own] of groupBy(passages, (passage) => passage.headings)) {
    const title = headings.at(-1) ?? ''
    const last = sections.at(-1)
    const above = last?.headings.at(-1) ?? ''
    const inBlock = blockTitleOf(above) !== undefined
    const under = headings.slice(0, -1).includes(above)
    const inStory = under && /^user story ?\d/i.test(above) && /scenario/i.test(title)
    const belongs = inStory || (inBlock && (namesScenario(title) || (under && !namesCriteria(title))))
    const nested = blockTitleOf(title) !== undefined
    if (last && belongs && !nested) last.passages = last.passages.concat(isExcluded(headings) ? [] : own)
    else sections.push({ headings, passages: own })
  }
  return sections.filter(({ headings }) => !isExcluded(headings) && sectionKind(headings) !== 'boilerplate')
}

function draftsOf(
  { headings, passages }: Section,
  capitalsOnly: boolean,
  counters: Map<string, { number: number }>,
): Draft[] {
  const title = headings.at(-1) ?? ''
  const block = blockTitleOf(title)
  if (block !== undefined) return [blockRequirement(block, passages)]
  if (namesScenario(title) && passages.some(({ text }) => /^then\b/im.test(text))) return [loneScenario(passages)]
  const story = storyRequirement(title, passages)
  if (story) return [story]
  const kind = sectionKind(headings)
  const leniency = capitalsOnly ? 'capitals' : leniencyOf(kind, anySentence(passages, hasCapitalKeyword))
  if (kind === 'edge-cases' && !capitalsOnly) {
    const unlisted = passages.filter(({ depth }) => depth === 0)
    return [...sectionRequirements(unlisted, leniency, false), ...edgeCases(passages)]
  }
  const number = headings.map(requirementNumberOf).findLast(Boolean)
  const counter = counters.get(number ?? '') ?? { number: 0 }
  counters.set(number ?? '', counter)
  // A second "Requirement 2" starts again, and so repeats the names of the first.
  if (requirementNumberOf(title) !== undefined) counter.number = 0
  const named = number === undefined || kind === 'commentary' ? passages : numberedCriteria(passages, number, counter)
  const listed = kind === 'criteria' || (kind === 'requirements' && leniency === 'advice' && number === undefined)
  return withEntries(sectionRequirements(named, leniency, listed), named).map((draft) =>
    draft.label === undefined && (kind === 'commentary' || (number !== undefined && kind !== 'criteria'))
      ? { ...draft, aside: true }
      : draft,
  )
}

/** A spec's highest priority is P1, as in spec-kit, unless it has a P0. */
function ranker(sections: readonly Section[]): (headings: readonly string[]) => number | undefined {
  const priorities = new Map<string, number>()
  for (const { headings, passages } of sections) {
    const priority = priorityIn(headings.at(-1) ?? '', passages)
    if (priority !== undefined) priorities.set(headings.join('\n'), priority)
  }
  const highest = new Set(priorities.values()).has(0) ? 0 : 1
  return (headings) => {
    const paths = headings.map((_, index) => headings.slice(0, index + 1).join('\n'))
    const priority = paths.map((path) => priorities.get(path)).findLast((found) => found !== undefined)
    return priority === undefined ? undefined : priority - highest
  }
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

export function slugOf(heading: string, mostWords = 10): string {
  const words = heading.toLowerCase().match(/\d+(?:\.\d+)+|[\p{L}\p{M}\p{N}]+/gu) ?? ['section']
  return words.slice(0, mostWords).join('-')
}
