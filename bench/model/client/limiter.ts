/** Bounds the requests in flight. A 429 halves the bound, and each round of successes adds one again. */
export class AdaptiveLimiter {
  readonly #ceiling: number
  readonly #queue = new Set<() => void>()
  #limit: number
  #inFlight = 0
  #cuts = 0

  constructor(ceiling: number) {
    this.#ceiling = ceiling
    this.#limit = ceiling
  }

  /** Note this when a request starts, and hand it to `cut`. */
  get era(): number {
    return this.#cuts
  }

  /** Takes a place if one is free. */
  tryEnter(): boolean {
    if (this.#inFlight + 1 > this.#limit) return false
    this.#inFlight++
    return true
  }

  /** Waits in line for a place, after `tryEnter` found none. */
  queue(signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      const admit = (): void => {
        signal?.removeEventListener('abort', giveUp)
        resolve()
      }
      const giveUp = (): void => {
        this.#queue.delete(admit)
        reject(signal?.reason)
      }
      signal?.addEventListener('abort', giveUp, { once: true })
      this.#queue.add(admit)
    })
  }

  release(): void {
    this.#inFlight--
    for (const admit of this.#queue) {
      if (!this.tryEnter()) return
      this.#queue.delete(admit)
      admit()
    }
  }

  /** Call before `release`. Requests that started before the last cut say nothing new, so a burst of 429s cuts once. */
  cut(era: number): void {
    if (era !== this.#cuts) return
    this.#cuts++
    this.#limit = Math.max(1, Math.min(this.#limit, this.#inFlight) / 2)
  }

  /** Call before `release`. */
  recover(): void {
    this.#limit = Math.min(this.#ceiling, this.#limit + 1 / this.#limit)
  }
}
