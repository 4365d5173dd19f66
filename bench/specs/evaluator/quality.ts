import type { QualityStatus } from '../checklist.js'
import { instructionVerbs } from '../verbs.js'
import type { Binding, ReadItem } from './bind.js'
import { shareFound, termsOf } from './terms.js'

const flaws = ['distractor', 'unfounded', 'repeated', 'not-imperative'] as const
export type Flaw = (typeof flaws)[number]

export const flawWords: Record<Flaw, string> = {
  distractor: 'comes from a sentence that is no requirement',
  unfounded: 'matches no requirement of the spec',
  repeated: 'adds nothing to an earlier item',
  'not-imperative': 'does not open with an imperative verb',
}

export function statusOf(flaw: Flaw | null): QualityStatus {
  if (flaw === null) return 'VALID'
  return flaw === 'not-imperative' ? 'INVALID' : 'LOW_SIGNAL'
}

/** What is wrong with each item, from its text alone; null for a sound one. */
export function evaluateQuality(
  items: readonly ReadItem[],
  bindings: readonly Binding[],
  distractors: readonly string[],
): Map<ReadItem, Flaw | null> {
  const found = new Map<ReadItem, Flaw | null>(items.map((read) => [read, 'unfounded']))
  for (const { clause, terms, items: bound } of bindings) {
    const said = new Set<string>()
    for (const read of bound) {
      const fresh = terms.words.filter((word) => read.terms.all.has(word) && !said.has(word))
      for (const word of fresh) said.add(word)
      found.set(
        read,
        fresh.length === 0 ? 'repeated' : isImperative(read.item.text, clause.text) ? null : 'not-imperative',
      )
    }
  }
  const decoys = distractors.map((text) => termsOf(text).pairs).filter(({ size }) => size > 0)
  for (const read of items) {
    if (decoys.some((pairs) => shareFound(pairs, (pair) => read.terms.pairs.has(pair)) >= 0.8))
      found.set(read, 'distractor')
  }
  return found
}

function isImperative(item: string, clause: string): boolean {
  const text = item
    .toLowerCase()
    .replace(/^(?:[-*] )?(?:\[.?\] )?/, '')
    .replace(/^(?:if|when|while|where|unless|after|before)\b[^,]*, (?:then )?/, '')
  const [verb = '', next = ''] = text.split(/[^\p{L}'’]+/u)
  const source = clause.toLowerCase()
  // "Log entries must…" opens with a noun, though "log" can be a verb.
  if (source.startsWith(`${verb} ${next}`) && /^(?:\S+ ){1,3}(?:must|shall|should|may) /.test(text)) return false
  if (instructionVerbs.has(verb) || /^(?:do|don['’]t|never|always|be|have)$/.test(verb)) return true
  const followsModal = ['must', 'shall', 'should', 'may', 'must not', 'shall not'].some((modal) =>
    source.includes(`${modal} ${verb} `),
  )
  return (followsModal && verb !== 'not') || /..(?:ize|ify)$/.test(verb)
}
