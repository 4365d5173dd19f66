import { isBoilerplate, namesCriteria } from './boilerplate.js'
import type { Draft } from '../found-requirement.js'
import { forceOf, UNSPACED, type Leniency } from './keywords.js'
import { wordsOf, type Passage } from './passage.js'
import { splitRow } from './table.js'

/** A sentence that introduces the list under it. */
interface LeadIn {
  text: string
  depth: number
  /** The requirement that it is, or that it belongs to. */
  draft: Draft | undefined
}

const ENDS_IN_MODAL = /\b(?:must|shall|should|may)(?: not| never)?:?$/i
const CONDITIONAL = /^(?:if|when|whenever|while|where|unless|after|before|once|upon|given|for|on)\b/i
const NO_SUBJECT = /^(?:must|shall|should|may)\b/i
const POINTS_BACK =
  /^(?:This|It|These|They|That|Such|Otherwise|Instead|In (?:this|that|such|either|both) cases?|(?:If|When) (?:so|not|this))\b/
const WITHDRAWN = /^\W*(?:superseded|removed|withdrawn|retired|obsolete|moved to)\b/i
const SHORTEST_SENTENCE = 8
const SPACELESS = new RegExp(UNSPACED)
const WHOLE_SCENARIO = /^given\b[^]*\bwhen\b[^]*\bthen\b/i
const MAX_LEAD_IN = 600

/** The requirements of one section. In a `listed` one, each list item is a requirement, whatever its words. */
export function sectionRequirements(passages: readonly Passage[], leniency: Leniency, listed: boolean): Draft[] {
  const drafts = new Set<Draft>()
  const scenario = new Scenario()
  let leadIns: LeadIn[] = []
  let inCriteria = false
  let group: Passage | undefined
  for (const [index, passage] of passages.entries()) {
    if (passage.depth === 0) inCriteria = namesCriteria(passage.text)
    leadIns = leadIns.filter(({ depth }) => depth < passage.depth)
    const leadIn = passage.role === 'item' ? leadIns.at(-1) : undefined
    if (group && passage.depth <= group.depth) group = undefined
    if (isGroupTitle(passage, passages[index + 1])) {
      group = passage
      continue
    }
    const grouped = group !== undefined && passage.depth === group.depth + 1
    const isEntry = passage.role === 'item' && (passage.depth === 1 || grouped || leadIn !== undefined)
    const named = passage.sentences[0]?.label !== undefined && /^\d/.test(passage.sentences[0].label)
    const demanded = (listed || inCriteria) && isEntry && !scenario.opensWith(passage)
    const criterion =
      demanded || named || (isEntry && leniency !== 'capitals' && WHOLE_SCENARIO.test(passage.text.slice(0, 1000)))
    const found = statedIn(passage, leniencyIn(passage, leniency, criterion))
    if (found.length === 0) {
      const parent = leadIn?.draft
      if (!parent) found.push(...impliedBy(passage, criterion, leniency))
      else if (!ENDS_IN_MODAL.test(leadIn.text)) addDetail(parent, wordsOf(passage))
      else {
        // "The app must not:" says nothing alone; each item under it completes it.
        drafts.delete(parent)
        found.push({ ...parent, text: `${parent.text} ${wordsOf(passage)}`, line: passage.lines[0] ?? parent.line })
      }
    }
    const [first] = found
    if (first && leadIn && first.line === passage.lines[0] && !first.text.startsWith(leadIn.text)) lean(first, leadIn)
    for (const draft of found) leanOnRow(draft, passage)
    if (first && grouped && group) first.context ??= wordsOf(group)
    scenario.follow(passage, first)
    leadIns.push(...leadInOf(passage, found.at(-1), leadIn))
    for (const draft of found) drafts.add(draft)
  }
  return [...drafts]
}

/** "1. Card data source" with bullets under it names them, and demands nothing itself. */
function isGroupTitle(passage: Passage, next: Passage | undefined): boolean {
  if (passage.role !== 'item' || next?.role !== 'item' || next.depth <= passage.depth) return false
  const text = wordsOf(passage)
  const short = text.split(' ').length <= 6 && !/[.:：。,;?]$/.test(text) && !SPACELESS.test(text.slice(12))
  return (
    short &&
    passage.sentences[0]?.label === undefined &&
    !CONDITIONAL.test(text) &&
    !namesCriteria(text) &&
    !forceOf(text, 'any')
  )
}

/** In a criterion or a labelled line, any modal word binds. */
function leniencyIn({ sentences }: Passage, leniency: Leniency, criterion: boolean): Leniency {
  const labelled = sentences[0]?.label !== undefined && leniency !== 'capitals'
  return criterion || labelled ? 'any' : leniency
}

/** The sentences that hold a keyword. In a labelled item or a criterion, the others are their details. */
function statedIn(passage: Passage, leniency: Leniency): Draft[] {
  const drafts: Draft[] = []
  if (passage.role === 'heading' && wordsOf(passage).split(' ').length < 4) return drafts
  for (const [index, { text, line, label }] of passage.sentences.entries()) {
    const force = forceOf(text, passage.role === 'heading' && leniency !== 'capitals' ? 'firm' : leniency)
    const last = drafts.at(-1)
    if (force && !isBoilerplate(text) && (text.length > SHORTEST_SENTENCE || SPACELESS.test(text))) {
      const context = POINTS_BACK.test(text) ? passage.sentences[index - 1]?.text : undefined
      drafts.push({ ...force, text, line, label, context })
    } else if (last && leniency === 'any') {
      addDetail(last, text)
    }
  }
  return drafts
}

/** A criterion or a labelled line binds without any keyword. */
function impliedBy(passage: Passage, criterion: boolean, leniency: Leniency): Draft[] {
  const [first] = passage.sentences
  const labelled = first?.label !== undefined && passage.role !== 'heading' && leniency !== 'capitals'
  const text = wordsOf(passage)
  const enoughWords = text.split(' ').length >= (passage.depth > 1 ? 2 : 3) || /[^\0-\u2e7f]{4}/.test(text)
  if (!first || !(criterion || labelled) || !enoughWords || text.endsWith(':') || isBoilerplate(text)) return []
  if (WITHDRAWN.test(text) || /[?？]$/.test(text)) return []
  if (passage.role === 'cell' && !/^[A-Z].{30}/.test(text)) return []
  return [{ level: 'MUST', confidence: 'medium', text, line: first.line, label: first.label }]
}

/** An item that lacks its subject or its condition takes them from the lead-in. */
function lean(draft: Draft, { text }: LeadIn): void {
  draft.context = text
  if (NO_SUBJECT.test(draft.text) || CONDITIONAL.test(text)) draft.leadIn = text
}

/** In a table, a rule without a subject is about its row's first cell. */
function leanOnRow(draft: Draft, { row, text }: Passage): void {
  if (row && row !== text && draft.label === undefined && NO_SUBJECT.test(draft.text) && !splitRow(text)) {
    draft.leadIn = draft.context = row
  }
}

function leadInOf(passage: Passage, last: Draft | undefined, outer: LeadIn | undefined): LeadIn[] {
  const sentence = passage.sentences.at(-1)?.text ?? ''
  const draft = last?.text.endsWith(sentence) ? last : undefined
  const opens = /[:：]$/.test(sentence) || (!/[.。]$/.test(sentence) && (!!draft || CONDITIONAL.test(sentence)))
  const text = [draft ? draft.leadIn : outer?.text, draft?.text ?? sentence].filter(Boolean).join(' ')
  if (!opens || passage.role === 'heading' || namesCriteria(sentence) || text.length > MAX_LEAD_IN) return []
  return [{ text, depth: passage.depth, draft: draft ?? outer?.draft }]
}

function addDetail(draft: Draft, detail: string): void {
  draft.details ??= []
  draft.details.push(detail)
}

/** Steps on lines of their own: the GIVEN and WHEN steps are the condition of each THEN and AND that follows. */
class Scenario {
  #condition = ''
  #concluded = false

  opensWith({ text }: Passage): boolean {
    const step = /^(?:GIVEN|WHEN)\b/.test(text) || (this.#condition !== '' && !this.#concluded && /^AND\b/.test(text))
    return step && !/\bthen\b/i.test(text)
  }

  follow(passage: Passage, found: Draft | undefined): void {
    if (!found && this.opensWith(passage)) {
      const earlier = this.#concluded || this.#condition.length > MAX_LEAD_IN ? '' : this.#condition
      this.#condition = `${earlier} ${wordsOf(passage)}`.trim()
      this.#concluded = false
    } else if (this.#condition !== '' && /^(?:THEN|AND)\b/.test(passage.text)) {
      this.#concluded = true
      if (found) found.leadIn = found.context = this.#condition
    } else {
      this.#condition = ''
    }
  }
}
