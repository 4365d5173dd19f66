import { contentWordsOf, stemOf } from '../strip/vocabulary.js'

const TOKEN = /[A-Z]{2,}(?:-[A-Z\d]+)*-\d+|[\p{L}_][\p{L}\p{N}_]*|\d+(?:\.\d+)*/gu
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/u
const LONGEST_TOKEN = 80

export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? []
}

/**
 * What one token is searched by: the stems of its `words`, and the `whole` of a compound name, a number or an ID.
 * `retryCounts` gives `retri`, `count` and `=retrycounts`.
 */
export function termsOf(token: string): { words: string[]; whole: string | null } {
  if (token.length > LONGEST_TOKEN) return { words: [], whole: null }
  if (/^\d|-/.test(token)) return { words: [], whole: token.length > 1 ? `=${token}` : null }
  const words = contentWordsOf(token).flatMap((word) =>
    UNSPACED.test(word) ? Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2)) : [stemOf(word)],
  )
  const isCompound = /[a-z\d][A-Z]|[^_]_[^_]|\d/.test(token)
  return { words, whole: isCompound ? `=${token.replaceAll('_', '').toLowerCase()}` : null }
}

/** Numbers the terms of all queries. Code is indexed by these alone, which keeps the index small. */
export class Vocabulary {
  readonly #numbers = new Map<string, number>()
  /** Two words in a row, by the first one's number and then the second's. */
  readonly #pairs = new Map<number, Map<number, number>>()
  readonly #tokens = new Map<string, { words: number[]; whole: number }>()
  size = 0

  /** Adds a query's terms, and gives each its weight. All queries come before any code. */
  learn(text: string, weights: Record<'word' | 'pair' | 'whole', number>): Map<number, number> {
    const found = new Map<number, number>()
    const add = (term: number, weight: number): void => void found.set(term, weight)
    let last = -1
    for (const { words, whole } of tokensOf(text).map(termsOf)) {
      if (whole !== null) add(this.#numberIn(this.#numbers, whole), weights.whole)
      for (const word of words.map((stem) => this.#numberIn(this.#numbers, stem))) {
        add(word, weights.word)
        if (last >= 0) {
          const after = this.#pairs.get(last) ?? new Map<number, number>()
          this.#pairs.set(last, after)
          add(this.#numberIn(after, word), weights.pair)
        }
        last = word
      }
    }
    return found
  }

  /** Adds `weight` to `counts` for each known term in some code, and returns how many words it has. */
  count(text: string, weight: number, counts: Map<number, number>): number {
    const add = (term: number): void => void (term >= 0 && counts.set(term, (counts.get(term) ?? 0) + weight))
    let length = 0
    let last = -1
    for (const token of tokensOf(text)) {
      const { words, whole } = this.#tokens.get(token) ?? this.#read(token)
      add(whole)
      length += words.length
      for (const word of words) {
        add(word)
        if (last >= 0 && word >= 0) add(this.#pairs.get(last)?.get(word) ?? -1)
        last = word
      }
    }
    return length
  }

  #read(token: string): { words: number[]; whole: number } {
    const { words, whole } = termsOf(token)
    const numberOf = (term: string | null): number => this.#numbers.get(term ?? '') ?? -1
    const read = { words: words.map(numberOf), whole: numberOf(whole) }
    this.#tokens.set(token, read)
    return read
  }

  #numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
    const number = numbers.get(key) ?? this.size++
    numbers.set(key, number)
    return number
  }
}
