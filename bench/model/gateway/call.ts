import { Fault } from '../../files/index.js'
import type { Failure } from '../client/response.js'
import { finalError } from '../client/retry.js'
import type { WireRequest } from '../protocols/protocol.js'
import type { Finish, WireReply } from '../protocols/wire-reply.js'

/** A model call that an agent made through the gateway, and that the provider answered. */
export interface WireCall {
  protocol: string
  request: WireRequest
  reply: WireReply
  /** Numbers the conversations of a trial from 0: the agent's own, its subagents', and its side calls. */
  conversation: number
  costUsd: number | null
}

/** How one call ended. */
export interface CallEnd {
  endpoint: string
  model: string | undefined
  conversation: number
  /** The request offered tools, so it is the agent's work and no side call, such as for a title. */
  hadTools: boolean
  failure?: Failure | undefined
  finish?: Finish | undefined
  /** Set when the agent did not wait for the end: how long the provider had been silent by then. */
  silentMs?: number | undefined
}

/** What the wire says of how a trial ended. With neither key, its tree decides. */
export interface WireVerdict {
  /** The provider's doing: the trial is `errored`. */
  fault?: Fault
  /** The arm's doing: the trial is `failed`. */
  miss?: string
}

/** Some providers say this for a rate limit too, but the agent has already retried. */
const SPENT_AFTER_RETRIES = /exceeded your current quota/i

const BAD_REQUEST = [400, 413, 422]
const BY_POLICY = /filter|policy|policies|flagged/i

/**
 * The last call of the agent's work decides, so an error that it overcame is none. `ranMs` is given for an agent that
 * was stopped: if it had waited half of that time for one silent call, the provider used up its time. So it
 * did if the agent was still retrying through an outage, even a side call, such as gemini's choice of the next speaker.
 */
export function judgeCalls(all: readonly CallEnd[], ranMs?: number): WireVerdict {
  const work = withoutStrays(all.some(({ hadTools }) => hadTools) ? all.filter(({ hadTools }) => hadTools) : all)
  const answered = (calls: readonly CallEnd[]): CallEnd[] => calls.filter(({ silentMs }) => silentMs === undefined)
  const lastTwo = answered(all).slice(-2)
  const wasRetrying = ranMs !== undefined && lastTwo.length === 2 && lastTwo.every(isOutage)
  const last = (wasRetrying ? lastTwo : answered(work)).at(-1)
  if (last?.failure) {
    const { failure, endpoint } = last
    const cause = SPENT_AFTER_RETRIES.test(failure.message) ? 'quota' : failure.cause
    const error = finalError({ ...failure, cause }, endpoint, 1)
    return error instanceof Fault ? { fault: error } : { miss: error.message }
  }
  const { silentMs = 0, endpoint } = work.at(-1) ?? {}
  if (ranMs !== undefined && silentMs > ranMs / 2) {
    const message = `${endpoint} had sent nothing for ${Math.round(silentMs / 1000)} s when the time ran out.`
    return { fault: new Fault('stalled', message) }
  }
  return last?.finish === 'length' ? { miss: "The model's last reply was cut off at its output limit." } : {}
}

/**
 * Anything that the agent runs has its token. A malformed request that opens a new conversation, with a model that has
 * already answered, says nothing of the provider, and must not turn a miss into an error.
 */
function withoutStrays(calls: readonly CallEnd[]): CallEnd[] {
  const answered = calls.filter(({ failure, finish }) => !failure && finish !== undefined)
  const isStray = ({ failure, model, conversation }: CallEnd): boolean =>
    failure?.cause === 'rejected' &&
    BAD_REQUEST.includes(failure.status ?? 0) &&
    !BY_POLICY.test(failure.message) &&
    answered.some((call) => model === undefined || call.model === model) &&
    answered.every((call) => call.conversation !== conversation)
  return calls.filter((call) => !isStray(call))
}

function isOutage({ failure }: CallEnd): boolean {
  return ['passing', 'rate-limit', 'stalled', 'unreachable'].includes(failure?.cause ?? '')
}
