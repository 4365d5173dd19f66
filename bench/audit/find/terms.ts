import { contentWordsOf, stemOf, wordsOf } from '../strip/vocabulary.js'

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

/** A compound name, a number or an ID is also searched as a whole: `retry_count` and `retryCount` give `=retrycount`. */
function wholeOf(token: string): string | null {
  if (token.length < 2 || token.length > LONGEST_TOKEN) return null
  if (/^\d|-/.test(token)) return `=${token}`
  return /[a-z\d][A-Z]|[^_]_[^_]|\d/.test(token) ? `=${token.replaceAll('_', '').toLowerCase()}` : null
}

/** Numbers the terms of all queries. Code is indexed by these alone, which keeps the index small. */
export class Vocabulary {
  readonly #numbers = new Map<string, number>()
  /** Two words in a row, by the first one's number and then the second's. */
  readonly #pairs = new Map<number, Map<number, number>>()
  readonly #tokens = new Map<string, { words: number[]; whole: number }>()
  readonly #words = new Map<string, number[]>()
  #size = 0

  /** Adds a query's terms, and gives each its weight. All queries come before any code. */
  learn(text: string, weights: Record<'word' | 'pair' | 'whole', number>): Map<number, number> {
    const found = new Map<number, number>()
    const add = (term: number, weight: number): void => void found.set(term, weight)
    let last = -1
    for (const token of tokensOf(text)) {
      const whole = wholeOf(token)
      if (whole !== null) add(this.#numberIn(this.#numbers, whole), weights.whole)
      for (const word of wordsIn(token)
        .flatMap(termsOf)
        .map((stem) => this.#numberIn(this.#numbers, stem))) {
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
    const numberOf = (term: string | null): number => this.#numbers.get(term ?? '') ?? -1
    const words: number[] = []
    for (const word of wordsIn(token)) {
      let terms = this.#words.get(word)
      if (!terms) this.#words.set(word, (terms = termsOf(word).map(numberOf)))
      for (const term of terms) words.push(term)
    }
    const read = { words, whole: numberOf(wholeOf(token)) }
    // Most names belong to a few files, and a huge cache is slower than none.
    if (this.#tokens.size === MOST_CACHED) this.#tokens.clear()
    this.#tokens.set(token, read)
    return read
  }

  #numberIn<Key>(numbers: Map<Key, number>, key: Key): number {
    const number = numbers.get(key) ?? this.#size++
    numbers.set(key, number)
    return number
  }
}
