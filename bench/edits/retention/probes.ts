import type { ChatReply, ChatRequest, MockReply } from '../../model/index.js'

export interface Probe {
  id: string
  request: ChatRequest
}

/** One-call tests of a skill that tuning must not cost. */
export interface Probes<P extends Probe> {
  tasks: P[]
  whyWrong: (probe: P, reply: Pick<ChatReply, 'text' | 'toolCalls'>) => string | undefined
  rightReply: (probe: P) => MockReply
}
