import { contentWordsOf, stemOf, wordsOf } from '../strip/vocabulary.js'
import type { Tally } from './tally.js'

const TOKEN = /[A-Z]{2,}(?:-[A-Z\d]+)*-\d+|[\p{L}_][\p{L}\p{N}_]*|\d+(?:\.\d+)*/gu
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}/u
const LONGEST_TOKEN = 80
const MOST_CACHED = 20_000

function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? []
}

/** The words of a token. Most code is ASCII, for which a plainer pattern is several times faster. */
function wordsIn(token: string): string[] {
  if (token.length > LONGEST_TOKEN || /^\d|-/.test(token)) return []
  return /^\w+$/.test(token) ? (token.match(/[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []) : wordsOf(token)
}

/** What a word is searched by: its stem, nothing for "the", and each two characters where there are no spaces. */
function termsOf(word: string): string[] {
  if (UNSPACED.test(word)) return Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2))
  return contentWordsOf(word).map(stemOf)
}

/** A compound name, a number or an ID is also searched as a whole: `retry_count` and `retryCount` give `retrycount`. */
function wholeOf(token: string): string | null {
  if (token.length < 2 || token.length > LONGEST_TOKEN) return null
  if (/^\d|-/.test(token)) return token
  return /[a-z\d][A-Z]|[^_]_[^_]|\d/.test(token) ? token.replaceAll('_', '').toLowerCase() : null
}

/** Numbers the terms of all queries. Code is indexed by these alone, which keeps the index small. */
export class Vocabulary {
  readonly #numbers = new Map<string, number>()
  readonly #wholes = new Map<string, number>()
  /** Two words in a row, by the first one's number and then the second's. */
  readonly #pairs: (Map<number, number> | undefined)[] = []
  readonly #tokens = new Map<string, { words: number[]; whole: number }>()
  readonly #words = new Map<string, number[]>()
  #size = 0

  get size(): number {
    return this.#size
  }

  /** Adds a query's terms, and gives each its weight. All queries come before any code. */
  learn(text: string, weights: Record<'word' | 'pair' | 'whole', number>): Map<number, number> {
    const found = new Map<number, number>()
    const add = (term: number, weight: number): unknown => found.set(term, weight)
    let last = -1
    for (const token of tokensOf(text)) {
      const whole = wholeOf(token)
      if (whole !== null) add(this.#numberIn(this.#wholes, whole), weights.whole)
      for (const word of wordsIn(token)
        .flatMap(termsOf)
        .map((stem) => this.#numberIn(this.#numbers, stem))) {
        add(word, weights.word)
        if (last >= 0) add(this.#numberIn((this.#pairs[last] ??= new Map()), word), weights.pair)
        last = word
      }
    }
    return found
  }

  /** Adds `times` to the tally for each known term in some code, and returns how many words it has. */
  count(text: string, times: number, tally: Tally): number {
    let length = 0
    let after: Map<number, number> | undefined
    for (const token of tokensOf(text)) {
      const { words, whole } = this.#tokens.get(token) ?? this.#read(token)
      if (whole >= 0) tally.add(whole, times)
      length += words.length
      for (const word of words) {
        if (word >= 0) {
          tally.add(word, times)
          const pair = after?.get(word)
          if (pair !== undefined) tally.add(pair, times)
        }
        after = word >= 0 ? this.#pairs[word] : undefined
      }
    }
    return length
  }

  /** A term that no query has is -1. */
  #read(token: string): { words: number[]; whole: number } {
    const words: number[] = []
    for (const word of wordsIn(token))
      for (const term of this.#words.get(word) ?? this.#readWord(word)) words.push(term)
    const read = { words, whole: this.#wholes.get(wholeOf(token) ?? '') ?? -1 }
    // Most names belong to a few files, and a huge cache is slower than none.
    if (this.#tokens.size === MOST_CACHED) this.#tokens.clear()
    this.#tokens.set(token, read)
    return read
  }

  #readWord(word: string): number[] {
    const terms = termsOf(word).map((term) => this.#numbers.get(term) ?? -1)
    this.#words.set(word, terms)
    return terms
  }

  #numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
    const number = numbers.get(key) ?? this.#size++
    numbers.set(key, number)
    return number
  }
}
