import { groupBy } from '../../text/index.js'
import type { OfferedItem } from '../checklist.js'
import type { Clause } from './reference.js'
import { shareFound, termsOf, type Terms } from './terms.js'

export interface ReadItem {
  item: OfferedItem
  terms: Terms
}

/** A clause, and the items that speak of it. */
export interface Binding {
  clause: Clause
  terms: Terms
  context: Terms
  items: ReadItem[]
}

const WORDS_TRIED = 4
const CANDIDATES_PER_WORD = 200
/** The share of an item's words that must be in the clause. Below it, the item is unrelated or too general. */
const LEAST_RELEVANCE = 0.6
const LEAST_OVERLAP = 0.4

export function bindingOf(clause: Clause): Binding {
  return { clause, terms: termsOf(clause.text), context: termsOf(clause.context ?? ''), items: [] }
}

/**
 * Assigns each item to the one clause that its text fits best, if any. The engine's own pointers and evidence are
 * ignored.
 */
export function bindItems(clauses: readonly Clause[], items: readonly ReadItem[]): Binding[] {
  const bindings = clauses.map(bindingOf)
  const candidatesFor = indexOf(bindings)
  for (const read of items) {
    const best = bestOf(candidatesFor(read.terms.words), read) ?? bestOf(candidatesFor([...read.terms.all]), read)
    best?.items.push(read)
  }
  return bindings
}

/** Looks clauses up by an item's first and rarest words, which keeps the work linear. */
function indexOf(bindings: readonly Binding[]): (words: readonly string[]) => Set<Repeats> {
  const wordings = groupBy(bindings, ({ terms }) => `${terms.words.join(' ')}|${[...terms.negated].join(' ')}`)
  const entries = [...wordings.values()].flatMap((same) => {
    const repeats = new Repeats(same)
    return [...new Set(same[0]?.terms.words)].map((word) => ({ word, repeats }))
  })
  const index = groupBy(entries, ({ word }) => word)
  return (words) => {
    const lists = [...new Set(words)].map((word) => index.get(word) ?? []).filter(({ length }) => length > 0)
    const rarest = lists.toSorted((a, b) => a.length - b.length).slice(0, WORDS_TRIED)
    const first = lists.slice(0, WORDS_TRIED).filter(({ length }) => length <= 20)
    return new Set(
      [...rarest, ...first].flatMap((list) => list.slice(0, CANDIDATES_PER_WORD).map(({ repeats }) => repeats)),
    )
  }
}

function bestOf(candidates: Iterable<Repeats>, read: ReadItem): Binding | undefined {
  let best: { binding: Binding; fit: number } | undefined
  for (const repeats of candidates) {
    const binding = repeats.next(read.item.line)
    const fit = binding ? fitOf(binding, read) : 0
    if (binding && fit > (best?.fit ?? 0)) best = { binding, fit }
  }
  return best?.binding
}

/** 0 when the item is not about the clause. */
function fitOf({ clause, terms, context, items }: Binding, read: ReadItem): number {
  const overlap = shareFound(terms.words, (word) => read.terms.all.has(word))
  if (overlap < LEAST_OVERLAP) return 0
  // The first word is the instruction's own verb.
  const own = read.terms.onlyFiller ? [] : read.terms.words.slice(1)
  const relevance = shareFound(own, (word) => terms.all.has(word) || context.all.has(word))
  if (relevance < LEAST_RELEVANCE) return 0
  const order = shareFound(terms.pairs, (pair) => read.terms.pairs.has(pair))
  const explained = shareFound(read.terms.words, (word) => terms.all.has(word))
  const polarity = shareFound([...terms.negated, ...read.terms.negated], (word) => {
    return terms.negated.has(word) === read.terms.negated.has(word)
  })
  const tieBreak = (items.length === 0 ? 0.02 : 0) + (clause.line === read.item.line ? 0.01 : 0)
  return overlap + relevance + (order + explained + polarity) / 4 + tieBreak
}

/** Clauses with the same words. Each needs an item of its own. */
class Repeats {
  readonly #bindings: Binding[]
  readonly #byLine: Map<number, Binding>
  #firstFree = 0

  constructor(bindings: Binding[]) {
    this.#bindings = bindings
    this.#byLine = new Map(bindings.toReversed().map((binding) => [binding.clause.line, binding]))
  }

  next(line: number | null | undefined): Binding | undefined {
    const there = this.#byLine.get(line ?? -1)
    if (there?.items.length === 0) return there
    while (this.#bindings[this.#firstFree]?.items.length) this.#firstFree += 1
    return this.#bindings[this.#firstFree] ?? there ?? this.#bindings[0]
  }
}
