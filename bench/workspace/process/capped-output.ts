import { secretAround } from '../../text/index.js'

/** Kept beyond each cut, to see whether it would split a secret. */
const MARGIN = 8192

/** Keeps the head and the tail of a stream, in bounded memory. A secret is kept whole or not at all, so it can be redacted. */
export class CappedOutput {
  readonly #limit: number
  readonly #headLimit: number
  readonly #tailLimit: number
  readonly #head: Buffer[] = []
  #tail: Buffer[] = []
  #tailBytes = 0
  #bytes = 0

  constructor(limit: number) {
    this.#limit = limit
    this.#headLimit = Math.ceil(limit / 2)
    this.#tailLimit = Math.floor(limit / 2)
  }

  get truncated(): boolean {
    return this.#bytes > this.#limit
  }

  add(chunk: Buffer): void {
    const room = this.#headLimit + MARGIN - this.#bytes
    this.#bytes += chunk.length
    if (room > 0) this.#head.push(chunk.subarray(0, room))
    this.#tail.push(chunk)
    this.#tailBytes += chunk.length
    if (this.#tailBytes <= 2 * (this.#tailLimit + MARGIN)) return
    this.#tail = [this.#lastBytes()]
    this.#tailBytes = this.#tailLimit + MARGIN
  }

  text(): string {
    if (!this.truncated) return Buffer.concat(this.#tail).toString('utf8')
    const [first, last] = [Buffer.concat(this.#head), this.#lastBytes()]
    const head = first.subarray(0, secretAt(first, this.#headLimit).start)
    const tail = last.subarray(secretAt(last, last.length - this.#tailLimit).end)
    const gap = `\n[… ${this.#bytes - head.length - tail.length} bytes left out …]\n`
    return Buffer.concat([head, Buffer.from(gap), tail]).toString('utf8')
  }

  #lastBytes(): Buffer {
    return Buffer.concat(this.#tail).subarray(Math.max(0, this.#tailBytes - this.#tailLimit - MARGIN))
  }
}

function secretAt(bytes: Buffer, cut: number): { start: number; end: number } {
  const from = Math.max(0, cut - MARGIN)
  const { start, end } = secretAround(bytes.toString('latin1', from, cut + MARGIN), cut - from)
  return { start: from + start, end: from + end }
}
