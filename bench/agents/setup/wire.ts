import type { WireCall, WireRequest } from '../../model/index.js'

/** What the gateway showed of one trial's agent. */
export class Wire {
  /** The first request of each conversation, also when it got no answer. */
  openings: readonly WireRequest[] = []
  readonly toolCalls: WireCall['reply']['toolCalls'] = []
  /** What the agent said last, if it then stopped. Side calls, which offer no tools, do not count. */
  lastWords: string | undefined
  #hasTools = false

  add({ request, reply }: WireCall): void {
    this.toolCalls.push(...reply.toolCalls)
    if (request.tools.length > 0) this.#hasTools = true
    else if (this.#hasTools) return
    this.lastWords = reply.toolCalls.length === 0 && reply.finish === 'stop' ? reply.text : undefined
  }

  /** The request with which the agent began its own work. */
  get opening(): WireRequest | undefined {
    const spoken = this.openings.filter(({ messages }) => messages.length > 0)
    return spoken.find(({ tools }) => tools.length > 0) ?? spoken[0]
  }
}

/** All that a request tells the model. */
export function textOf({ messages, tools }: WireRequest): string {
  return [...messages.map(({ text }) => text), ...tools.map(({ description }) => description)].join('\n')
}
