const SATURATION = 1.2
const LENGTH_WEIGHT = 0.75

/** Okapi BM25 over numbered terms and documents. */
export class Bm25 {
  /** For each term: a document, its count there, the next document, and so on. */
  readonly #postings: number[][] = []
  readonly #lengths: number[] = []
  #norms: Float32Array | undefined

  /** Adds the next document. */
  add(counts: ReadonlyMap<number, number>, length: number): void {
    for (const [term, count] of counts) (this.#postings[term] ??= []).push(this.#lengths.length, count)
    this.#lengths.push(length)
  }

  /** Each document's score, as a share of what a document full of every term would get. */
  scores(query: ReadonlyMap<number, number>): Float32Array {
    const size = this.#lengths.length
    const norms = (this.#norms ??= this.#lengthNorms())
    const rarity = (term: number): number => {
      const holders = Math.max(1, (this.#postings[term]?.length ?? 0) / 2)
      return Math.log(1 + (size - holders + 0.5) / (holders + 0.5))
    }
    const most = [...query].reduce((sum, [term, weight]) => sum + weight * rarity(term), 0)
    const scores = new Float32Array(size)
    for (const [term, weight] of query) {
      const postings = this.#postings[term] ?? []
      const worth = (weight * rarity(term)) / most
      for (let at = 0; at < postings.length; at += 2) {
        const document = postings[at] ?? 0
        const count = postings[at + 1] ?? 0
        scores[document] = (scores[document] ?? 0) + (worth * count) / (count + (norms[document] ?? 0))
      }
    }
    return scores
  }

  #lengthNorms(): Float32Array {
    const mean = this.#lengths.reduce((sum, length) => sum + length, 1) / this.#lengths.length
    return Float32Array.from(
      this.#lengths,
      (length) => SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * length) / mean),
    )
  }
}
