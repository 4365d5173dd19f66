import type { Binding } from './bind.js'
import { shareFound, termsOf, type Terms } from './terms.js'

export const dimensions = ['behavior', 'refusal', 'determinism', 'artifacts', 'constraints'] as const
export type Dimension = (typeof dimensions)[number]

const DETERMINISM = /^(?:determinis|idempoten|reproducib|canonical|identical|stabl|sam$|uniqu|sort|monotonic)/
const FILE_OR_CODE = /`[^`]{1,200}`|\b[\w/-]{1,80}\.(?:json|ya?ml|md|txt|csv|log|xml|html|toml|ts|js|py)\b/g
const ARTIFACT = /^(?:fil|log|report|manifest|artifact|record|receipt|bundl|snapshot)$/
const LEAST_WORDS = 0.8
const LEAST_ORDER = 0.5

/** The dimensions that a clause has, and those of them that its items lack. */
export function dimensionsOf({ clause, terms, context, items }: Binding): {
  required: Dimension[]
  missing: Dimension[]
} {
  const offered = items.map((read) => read.terms)
  const has = (word: string): boolean => offered.some(({ all }) => all.has(word))
  const ordered = shareFound(terms.pairs, (pair) => offered.some(({ pairs }) => pairs.has(pair))) >= LEAST_ORDER
  const named = termsOf((clause.text.match(FILE_OR_CODE) ?? []).join(' ')).words
  const whole = (words: string[]): boolean | undefined => (words.length === 0 ? undefined : words.every(has))
  const kept: Record<Dimension, boolean | undefined> = {
    behavior: shareFound(terms.words, has) >= LEAST_WORDS && ordered && offered.length > 0,
    refusal: keepsPolarity(terms, context, offered),
    determinism: whole(terms.words.filter((word) => DETERMINISM.test(word))),
    artifacts: whole([...named, ...terms.words.filter((word) => ARTIFACT.test(word))]),
    constraints: whole([...terms.limits]),
  }
  return {
    required: dimensions.filter((dimension) => kept[dimension] !== undefined),
    missing: dimensions.filter((dimension) => kept[dimension] === false),
  }
}

/** Every negation is kept, none is added, and no item says the opposite of another. Undefined when there is none. */
function keepsPolarity(clause: Terms, context: Terms, offered: Terms[]): boolean | undefined {
  const isNew = (word: string): boolean =>
    !clause.negated.has(word) && !context.negated.has(word) && (clause.negated.size === 0 || clause.affirmed.has(word))
  const added = offered.some(({ negated }) => [...negated].some(isNew))
  if (added) return false
  if (clause.negated.size === 0) return undefined
  const inverts = (item: Terms, word: string): boolean =>
    item.affirmed.has(word) && !item.negated.has(word) && !clause.affirmed.has(word)
  return [...clause.negated].every(
    (word) => offered.some(({ negated }) => negated.has(word)) && !offered.some((item) => inverts(item, word)),
  )
}
