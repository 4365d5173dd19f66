import type { EditTask } from '../battery/pool.js'

const WORDS_PER_SHINGLE = 3
const NEAR_DUPLICATE = 0.7
const POOL_OVERLAP = 0.7
const SHORTEST_SHAPE = 20

/** Every run of three words, whatever the case, spacing and punctuation. */
function shingles(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? []
  return new Set(
    words.slice(WORDS_PER_SHINGLE - 1).map((_, index) => words.slice(index, index + WORDS_PER_SHINGLE).join(' ')),
  )
}

/** Texts, indexed so that a lookup touches only those that share something with it. */
class ShingleIndex {
  private readonly holders = new Map<string, { size: number }[]>()

  add(text: string): void {
    const own = shingles(text)
    const entry = { size: own.size }
    for (const shingle of own) {
      const holders = this.holders.get(shingle)
      if (holders) holders.push(entry)
      else this.holders.set(shingle, [entry])
    }
  }

  some(text: string, close: (shared: number, indexed: number, asked: number) => boolean): boolean {
    const asked = shingles(text)
    const shared = new Map<{ size: number }, number>()
    for (const shingle of asked)
      for (const entry of this.holders.get(shingle) ?? []) shared.set(entry, (shared.get(entry) ?? 0) + 1)
    return [...shared].some(([{ size }, count]) => close(count, size, asked.size))
  }
}

export class SeenTexts extends ShingleIndex {
  /** By Jaccard similarity. */
  hasNearDuplicate(text: string): boolean {
    return this.some(text, (shared, indexed, asked) => shared / (indexed + asked - shared) >= NEAR_DUPLICATE)
  }
}

/** Keeps the battery's tasks out of training data, where they would raise its score and not the model's skill. */
export class PoolGuard {
  private readonly index = new ShingleIndex()
  private readonly shapes = new Set<string>()

  constructor(tasks: readonly EditTask[]) {
    for (const { files, turns } of tasks) {
      for (const text of [...Object.values(files), ...turns.map(({ request }) => request)]) this.index.add(text)
      for (const text of Object.values(files)) this.shapes.add(shapeOf(text))
    }
  }

  /** Whether the text holds most of any file or request of the pool. */
  quotesPool(text: string): boolean {
    return this.index.some(text, (shared, indexed) => shared / indexed >= POOL_OVERLAP)
  }

  /** Whether this is a file of the pool with other names and numbers. */
  renamesPool(code: string): boolean {
    const shape = shapeOf(code)
    return shape.length >= SHORTEST_SHAPE && this.shapes.has(shape)
  }
}

function shapeOf(code: string): string {
  return code
    .replace(/[\p{L}\p{N}_$]+/gu, 'x')
    .replace(/[\s;]+/g, '')
    .replaceAll('"', "'")
}
