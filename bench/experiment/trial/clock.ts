import { stalledMs } from './stalls.js'

/** The longest delay that `setTimeout` takes; past it, a timer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

/**
 * An arm's own time, and its limit. Waiting on the provider does not count. While a request is out, the limit is not
 * enforced either: only its end tells a slow model, which is the arm's time, from a stall, which is not.
 */
export class Clock {
  readonly #limitMs: number
  readonly #onExpiry: () => void
  readonly #started = performance.now()
  #adjustmentMs = 0
  /** Stalls up to this count are from before the start, or the arm's own. */
  #chargedStallMs = stalledMs()
  #excusedAtStop: number | undefined
  #openCalls = 0
  #waits = 0
  #waitingSince = 0
  #timer: NodeJS.Timeout | undefined
  #stoppedAt: number | undefined

  constructor(limitSeconds: number, onExpiry: () => void) {
    this.#limitMs = limitSeconds * 1000
    this.#onExpiry = onExpiry
    this.#check()
  }

  get elapsedMs(): number {
    const now = this.#waits > 0 ? this.#waitingSince : performance.now()
    return this.#stoppedAt ?? Math.max(0, now - this.#started + this.#adjustmentMs)
  }

  get overdue(): boolean {
    return this.#leftMs <= 0
  }

  /** Another trial's synchronous work must not run this one out of time. */
  get #leftMs(): number {
    return this.#limitMs + (this.#excusedAtStop ?? stalledMs() - this.#chargedStallMs) - this.elapsedMs
  }

  /** Runs code whose stall is known to be the arm's own. */
  own<Value>(work: () => Value): Value {
    const before = stalledMs()
    try {
      return work()
    } finally {
      this.#chargedStallMs += stalledMs() - before
    }
  }

  callOpened(): void {
    this.#openCalls++
  }

  callClosed(): void {
    this.#openCalls--
    if (this.#timer === undefined) this.#check()
  }

  /** A call starts or stops waiting; `lostMs` is the failed attempt that made it wait. */
  wait(waiting: boolean, lostMs: number): void {
    this.#adjustmentMs -= lostMs
    if (waiting && this.#waits++ === 0) this.#waitingSince = performance.now()
    if (!waiting && --this.#waits === 0) this.#adjustmentMs -= performance.now() - this.#waitingSince
  }

  /** Counts the time that a saved reply took when it was made. */
  add(ms: number): void {
    this.#adjustmentMs += ms
  }

  stop(): void {
    this.#stoppedAt = this.elapsedMs
    this.#excusedAtStop ??= stalledMs() - this.#chargedStallMs
    clearTimeout(this.#timer)
  }

  #check(): void {
    this.#timer = undefined
    if (this.#stoppedAt !== undefined) return
    const leftMs = this.#leftMs
    if (leftMs > 0) this.#timer = setTimeout(() => this.#check(), Math.min(Math.ceil(leftMs), LONGEST_TIMER_MS))
    else if (this.#openCalls === 0) this.#onExpiry()
  }
}
