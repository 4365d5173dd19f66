import { Fault } from '../../files/index.js'
import { ContextOverflow, InvalidOutput } from '../chat.js'
import type { Failure } from './response.js'

/** How often one call may meet each kind of failure. Rate limits get the minute that they usually need. */
const MOST_FAILURES: Partial<Record<Failure['cause'], number>> = {
  passing: 8,
  unreachable: 8,
  stalled: 4,
  'bad-output': 3,
  'rate-limit': 11,
}

/** An endpoint that has never worked is more likely set up wrongly than having a bad moment. */
const MOST_FAILURES_WHEN_DOUBTED = 3

const FIRST_DELAY_MS = 100
const LONGEST_DELAY_MS = 30_000
const LONGEST_RETRY_AFTER_MS = 300_000

/** How long to wait after the last of one call's failures, or undefined to give up. `jitter` is between 0 and 1. */
export function retryDelayMs(failures: readonly Failure[], doubted: boolean, jitter: number): number | undefined {
  const last = failures.at(-1)
  if (last === undefined) return 0
  const alike = failures.filter(({ cause }) => cause === last.cause).length
  const most = Math.min(MOST_FAILURES[last.cause] ?? 1, doubted ? MOST_FAILURES_WHEN_DOUBTED : Infinity)
  if (alike >= most) return undefined
  const backOff = Math.min(LONGEST_DELAY_MS, FIRST_DELAY_MS * 2 ** (alike - 1))
  if (last.retryAfterMs === undefined) return (backOff * (1 + jitter)) / 2
  return last.retryAfterMs > LONGEST_RETRY_AFTER_MS ? undefined : last.retryAfterMs + jitter * Math.min(backOff, 1000)
}

/** The error for a call that ends with this failure. */
export function finalError({ cause, message, retryAfterMs = 0 }: Failure, endpoint: string, attempts: number): Error {
  const tooLong =
    retryAfterMs > LONGEST_RETRY_AFTER_MS ? ` It asks to wait ${Math.ceil(retryAfterMs / 60_000)} minutes.` : ''
  const text = `${endpoint} ${message}${tooLong}${attempts > 1 ? ` (${attempts} attempts)` : ''}`
  if (cause === 'overflow') return new ContextOverflow(text)
  if (cause === 'bad-output') return new InvalidOutput(text)
  return new Fault(cause === 'auth' || cause === 'quota' || cause === 'stalled' ? cause : 'provider', text)
}
