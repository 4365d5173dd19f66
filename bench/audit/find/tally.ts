/** Counts numbered terms. One serves document after document, since a `Map` for each is several times slower. */
export class Tally {
  /** The first `size` are those that were counted. */
  readonly terms: Int32Array
  /** By term. */
  readonly counts: Int32Array
  size = 0

  constructor(terms: number) {
    this.terms = new Int32Array(terms)
    this.counts = new Int32Array(terms)
  }

  /** `times` is a whole number above 0. */
  add(term: number, times: number): void {
    const count = this.counts[term] ?? 0
    if (count === 0) this.terms[this.size++] = term
    this.counts[term] = count + times
  }

  addAll({ terms, counts, size }: Tally): void {
    for (let at = 0; at < size; at++) this.add(terms[at] ?? 0, counts[terms[at] ?? 0] ?? 0)
  }

  clear(): void {
    while (this.size > 0) this.counts[this.terms[--this.size] ?? 0] = 0
  }
}
