/** Keeps the head and the tail of a stream, in bounded memory. */
export class CappedOutput {
  readonly #headLimit: number
  readonly #tailLimit: number
  readonly #head: Buffer[] = []
  #tail: Buffer[] = []
  #tailBytes = 0
  #bytes = 0

  constructor(limit: number) {
    this.#headLimit = Math.ceil(limit / 2)
    this.#tailLimit = Math.floor(limit / 2)
  }

  get truncated(): boolean {
    return this.#omitted > 0
  }

  get #omitted(): number {
    return this.#bytes - this.#headLimit - this.#tailLimit
  }

  add(chunk: Buffer): void {
    const room = Math.max(0, this.#headLimit - this.#bytes)
    this.#bytes += chunk.length
    if (room > 0) this.#head.push(chunk.subarray(0, room))
    if (chunk.length <= room) return
    this.#tail.push(chunk.subarray(room))
    this.#tailBytes += chunk.length - room
    if (this.#tailBytes <= 2 * this.#tailLimit) return
    this.#tail = [this.#lastBytes()]
    this.#tailBytes = this.#tailLimit
  }

  text(): string {
    const gap = this.truncated ? `\n[… ${this.#omitted} bytes left out …]\n` : ''
    return Buffer.concat([...this.#head, Buffer.from(gap), this.#lastBytes()]).toString('utf8')
  }

  #lastBytes(): Buffer {
    return Buffer.concat(this.#tail).subarray(Math.max(0, this.#tailBytes - this.#tailLimit))
  }
}
