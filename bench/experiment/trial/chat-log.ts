import type { Step } from '../../document/index.js'
import { jsonText } from '../../files/index.js'
import type { ChatMessage, ChatReply, ChatRequest } from '../../model/index.js'
import { clipText } from '../../text/index.js'
import { CONVERSATION_FILE } from '../record.js'
import { callStep, TRAJECTORY_FILE } from '../store/transcript.js'
import { OVERHEAD } from './meter.js'

const LONGEST_STEP = 20_000
/** A conversation up to this many characters goes in its record, since a file would cost a quick trial more than its call. */
const LONGEST_IN_RECORD = 1500

interface Call {
  messages: ChatMessage[]
  purpose: string | undefined
  reply?: ChatReply
}

/** A trial's prompts and replies, for its report. */
export class ChatLog {
  readonly #calls: Call[] = []

  async note({ messages, purpose }: ChatRequest, answer: Promise<ChatReply>): Promise<ChatReply> {
    // An arm goes on adding to its list of messages. A request with none is the model client's to refuse.
    const call: Call = { messages: Array.isArray(messages) ? [...messages] : [], purpose }
    this.#calls.push(call)
    return (call.reply = await answer)
  }

  /** Gives a short conversation, and attaches a long one. A trial that has its own needs neither. */
  keep(attachments: Map<string, string>): Step[] | undefined {
    if (this.#calls.length === 0 || attachments.has(TRAJECTORY_FILE) || attachments.has(CONVERSATION_FILE))
      return undefined
    const steps = this.#calls
      .flatMap((call, index) => stepsOf(call, this.#calls[index - 1]))
      .map((step) => ({ ...step, text: clipText(step.text, LONGEST_STEP) }))
    if (JSON.stringify(steps).length <= LONGEST_IN_RECORD) return steps
    attachments.set(CONVERSATION_FILE, jsonText({ schemaVersion: 1, steps }))
    return undefined
  }
}

function stepsOf({ messages, purpose, reply }: Call, before: Call | undefined): Step[] {
  const party = purpose !== undefined && OVERHEAD.has(purpose) ? `${purpose}: ` : ''
  const sent = messages.slice(shownAlready(messages, before)).map((message): Step => {
    const { role, content } = message
    const kind = role === 'assistant' ? 'reply' : role === 'tool' ? 'result' : 'prompt'
    return {
      title: party + role,
      kind,
      text: typeof content === 'string' ? content : JSON.stringify(content ?? message),
    }
  })
  const { text = '(no reply)', refusal, toolCalls = [] } = reply ?? {}
  const said: Step = { title: `${party}model`, kind: 'reply', text: refusal ?? text }
  return [
    ...sent,
    ...(said.text === '' && toolCalls.length > 0 ? [] : [said]),
    ...toolCalls.map((call) => callStep(said.title, call.name, call.arguments)),
  ]
}

/** A call that goes on from the one before sends its messages again, and then its reply. */
function shownAlready(messages: readonly ChatMessage[], before: Call | undefined): number {
  const earlier = before?.messages ?? []
  const goesOn =
    before?.reply !== undefined &&
    messages[earlier.length]?.role === 'assistant' &&
    earlier.every(({ role, content }, index) => role === messages[index]?.role && content === messages[index].content)
  if (!goesOn) return 0
  return earlier.length + Number((messages[earlier.length]?.content ?? '') === before.reply?.text)
}
