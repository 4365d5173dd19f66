import type { WireCall, WireMessage } from '../model/index.js'
import { fingerprint, occurrenceCounter } from '../text/index.js'
import { addResult, clipped, replyStep, type Step } from './step.js'
import type { Trajectory } from './trajectory.js'

const LONGEST_TEXT = 100_000

interface OpenCall {
  id: string
  name: string
  step: Step
}

interface Conversation {
  /** How often each message has appeared in one request. */
  seen: Map<string, number>
  unanswered: OpenCall[]
}

/** Turns calls into the steps of a trajectory. A request repeats its conversation, so only what is new in it is added. */
export class WireSteps {
  readonly #trajectory: Trajectory
  readonly #conversations = new Map<number, Conversation>()
  #calls = 0

  constructor(trajectory: Trajectory) {
    this.#trajectory = trajectory
  }

  add({ request, reply, conversation: number, costUsd }: WireCall): void {
    const isOpening = !this.#conversations.has(number)
    const conversation: Conversation = this.#conversations.get(number) ?? { seen: new Map(), unanswered: [] }
    this.#conversations.set(number, conversation)
    this.#trajectory.offer(request.tools)
    // It tells the steps of subagents and side calls apart.
    const extra = { conversation: number }
    for (const message of newIn(request.messages, conversation.seen)) {
      const { role, text } = message
      if (role === 'tool') observe(conversation.unanswered, message)
      // Some programs stamp their instructions anew for each call.
      else if (role === 'user' || (role === 'system' && (isOpening || message !== request.messages[0])))
        this.#trajectory.add('agent', { source: role, message: clipped(text, LONGEST_TEXT), extra })
    }
    const calls = reply.toolCalls.map((call) => ({ ...call, id: call.id || `call_${++this.#calls}` }))
    const said = {
      model: reply.model ?? request.model,
      text: reply.text,
      toolCalls: calls,
      usage: reply.usage,
      costUsd,
    }
    const step = this.#trajectory.add('agent', { ...replyStep(said), extra })
    conversation.unanswered.push(...calls.map(({ id, name }) => ({ id, name, step })))
  }
}

function newIn(messages: readonly WireMessage[], seen: Map<string, number>): WireMessage[] {
  const countOf = occurrenceCounter()
  return messages.filter(({ role, text, callId }) => {
    if (role === 'assistant') return false
    const key = callId ?? fingerprint(role + text)
    const count = countOf(key)
    if (count <= (seen.get(key) ?? 0)) return false
    seen.set(key, count)
    return true
  })
}

/** Gemini's calls may have no id, and its results then answer them by name, in order. */
function observe(unanswered: OpenCall[], { callId, toolName, text }: WireMessage): void {
  const call = unanswered.find(({ id }) => id === callId) ?? unanswered.find(({ name }) => name === toolName)
  if (!call) return
  unanswered.splice(unanswered.indexOf(call), 1)
  addResult(call.step, call.id, clipped(text))
}
