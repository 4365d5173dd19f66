import type { TextLines } from './text-lines.js'

const SPACE = 0x20
const BOM = 0xfeff

/**
 * Finds lines by their text, white space aside. It is a chained hash table in typed arrays: on large files that takes a
 * fifth of the time of a Map, which needs a trimmed copy of every line.
 */
export class LineIndex {
  private readonly hashes: Int32Array
  /** A bucket's first line and each line's next, both plus one, so that 0 ends a chain. */
  private readonly first: Int32Array
  private readonly next: Int32Array
  private readonly sizes: Int32Array

  constructor(lines: TextLines) {
    const buckets = 2 ** Math.ceil(Math.log2(lines.length + 1))
    this.hashes = new Int32Array(lines.length)
    this.next = new Int32Array(lines.length)
    this.first = new Int32Array(buckets)
    this.sizes = new Int32Array(buckets)
    for (let index = lines.length - 1; index >= 0; index--) {
      const hash = hashOf(lines.text, lines.start(index), lines.start(index + 1))
      const bucket = this.bucketOf(hash)
      this.hashes[index] = hash
      this.next[index] = this.first[bucket] ?? 0
      this.first[bucket] = index + 1
      this.sizes[bucket] = (this.sizes[bucket] ?? 0) + 1
    }
  }

  /** No more lines than this have the text. */
  atMost(text: string): number {
    return this.sizes[this.bucketOf(hashOf(text))] ?? 0
  }

  /** In order, every line that has the text, and now and then one that only shares its hash. */
  candidates(text: string): number[] {
    const hash = hashOf(text)
    const found: number[] = []
    for (let link = this.first[this.bucketOf(hash)] ?? 0; link > 0; link = this.next[link - 1] ?? 0) {
      if (this.hashes[link - 1] === hash) found.push(link - 1)
    }
    return found
  }

  /** For each line here, the line of `other` that may have its text, if each is the only one of its kind; else -1. */
  solePartnersIn(other: LineIndex): Int32Array {
    return this.hashes.map((hash) => (this.soleLine(hash) < 0 ? -1 : other.soleLine(hash)))
  }

  private soleLine(hash: number): number {
    let found = -1
    for (let link = this.first[this.bucketOf(hash)] ?? 0; link > 0; link = this.next[link - 1] ?? 0) {
      if (this.hashes[link - 1] !== hash) continue
      if (found >= 0) return -1
      found = link - 1
    }
    return found
  }

  private bucketOf(hash: number): number {
    return (hash ^ (hash >>> 15)) & (this.first.length - 1)
  }
}

/** FNV-1a over all but white space. */
function hashOf(text: string, from = 0, to = text.length): number {
  let hash = 0x811c9dc5 | 0
  for (let at = from; at < to; at++) {
    const code = text.charCodeAt(at)
    if (code > SPACE && code !== BOM) hash = Math.imul(hash ^ code, 0x01000193)
  }
  return hash
}
