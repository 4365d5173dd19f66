import { instructionVerbs } from '../verbs.js'
import type { Binding } from './bind.js'
import { shareFound, termsOf, type Terms } from './terms.js'

const dimensions = ['behavior', 'refusal', 'determinism', 'artifacts', 'constraints'] as const
export type Dimension = (typeof dimensions)[number]

type WordTest = (word: string) => boolean

const DETERMINISM = /^(?:determinis|idempoten|reproducib|canonical|identical|stabl|sam$|uniqu|sort|monotonic)/
const FILE_OR_CODE = /`[^`]{1,200}`|\b[\w/-]{1,80}\.(?:json|ya?ml|md|txt|csv|log|xml|html|toml|ts|js|py)\b/g
const ARTIFACT = /^(?:fil|log|report|manifest|artifact|record|receipt|bundl|snapshot)$/
const PERMISSIONS = ['may', 'optional', 'optionally']
const OPENING_VERBS = termsOf(['have', ...instructionVerbs].join(' ')).all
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
  const known = (word: string): boolean => terms.all.has(word) || context.all.has(word)
  // A changed number or condition is a lost constraint.
  const isLost = (word: string): boolean => !has(word) && !terms.limits.has(word)
  const swapped = offered.some((item) => swapsWord(terms.words, item.words, isLost, known))
  const weakened = clause.level !== 'MAY' && offered.some((item) => permits(item, known))
  const named = termsOf((clause.text.match(FILE_OR_CODE) ?? []).join(' ')).words
  const whole = (words: string[]): boolean | undefined => (words.length === 0 ? undefined : words.every(has))
  const kept: Record<Dimension, boolean | undefined> = {
    behavior: shareFound(terms.words, has) >= LEAST_WORDS && ordered && offered.length > 0 && !swapped,
    refusal: keepsPolarity(terms, context, offered),
    determinism: whole(terms.words.filter((word) => DETERMINISM.test(word))),
    artifacts: whole([...named, ...terms.words.filter((word) => ARTIFACT.test(word))]),
    constraints: weakened ? false : whole([...terms.limits]),
  }
  return {
    required: dimensions.filter((dimension) => kept[dimension] !== undefined),
    missing: dimensions.filter((dimension) => kept[dimension] === false),
  }
}

/** Whether another word stands in the very place of a lost one: "decrypt" for "encrypt", "GitHub" for "Google". */
function swapsWord(wanted: string[], offered: string[], isLost: WordTest, known: WordTest): boolean {
  const placeOf = (words: string[], index: number): string => `${words[index - 1]} ${words[index + 1]}`
  const lost = new Set(wanted.flatMap((word, index) => (isLost(word) ? [placeOf(wanted, index)] : [])))
  // The item's opening verb, such as "Ensure", may stand in the subject's place. That is no substitution.
  const isForeign = (word: string, index: number): boolean => !known(word) && (index > 0 || !OPENING_VERBS.has(word))
  return lost.size > 0 && offered.some((word, index) => isForeign(word, index) && lost.has(placeOf(offered, index)))
}

/** Whether the item makes optional what the clause requires. "May not" forbids, so it does not count. */
function permits({ all, negated }: Terms, known: WordTest): boolean {
  return PERMISSIONS.some((word) => all.has(word) && !known(word) && (word !== 'may' || negated.size === 0))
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
