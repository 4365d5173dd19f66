import { exitCodes, tell } from './command.js'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** npm passes a terminal's Ctrl-C on to its child, which so gets it twice. */
const ECHO_MS = 1000

/** How long trials get to stop before the command goes on without them. */
const PATIENCE_MS = 6000

/** For a command with nothing to wind up. Exiting, unlike dying by the signal, ends its children and removes its copies. */
export function exitOnInterrupt(): void {
  for (const signal of SIGNALS) process.once(signal, () => process.exit(exitCodes.interrupted))
}

/** Turns Ctrl-C into an abort signal, so that a command can stop in good order. A second one ends it at once. */
export class Interrupt {
  readonly #aborter = new AbortController()
  readonly signal: AbortSignal = this.#aborter.signal
  /** Settles once Ctrl-C has been pressed. */
  readonly happened: Promise<void> = new Promise((resolve) => this.signal.addEventListener('abort', () => resolve()))
  /** False while nothing is under way that would be worth finishing. */
  graceful = false
  #firstAt = 0

  constructor() {
    for (const signal of SIGNALS) process.on(signal, () => this.#onSignal())
  }

  /** The work's result, or undefined when it does not end soon after Ctrl-C. */
  unlessStuck<Value>(work: Promise<Value>): Promise<Value | undefined> {
    const stuck = this.happened.then(
      () => new Promise<undefined>((resolve) => setTimeout(() => resolve(undefined), PATIENCE_MS).unref()),
    )
    return Promise.race([work, stuck])
  }

  #onSignal(): void {
    if (!this.graceful || (this.signal.aborted && performance.now() - this.#firstAt > ECHO_MS))
      process.exit(exitCodes.interrupted)
    if (this.signal.aborted) return
    this.#firstAt = performance.now()
    tell('\nStopping. Press Ctrl-C again to quit at once.')
    this.#aborter.abort()
  }
}
