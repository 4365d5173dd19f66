import type { Chat, ChatMessage } from '../../model/index.js'
import { withChanges } from '../apply.js'
import { classOf, RepairLoop } from '../loop.js'
import type { EditFormat } from '../outcome.js'
import { requestPrompt, systemPrompt } from '../prompts.js'
import { synthesizeDiff } from '../diff/synthesize.js'
import type { ReplyNote } from './detail.js'
import type { EditTask } from './pool.js'

/** One task, in one format. Each turn shows the files as they are now, so it tests the format and not the model's memory. */
export class EditConversation {
  files: Record<string, string>
  /** Counts from 0. */
  turn = 0
  /** Counts only reminders that the model received. One that follows the last reply is never sent. */
  remindersSent = 0
  readonly loop: RepairLoop
  private readonly task: EditTask
  private readonly messages: ChatMessage[]
  private readonly turnOfReply: number[] = []

  constructor(task: EditTask, format: EditFormat) {
    this.task = task
    this.files = task.files
    this.messages = [{ role: 'system', content: systemPrompt(format) }]
    this.loop = new RepairLoop(format, {
      read: () => this.files,
      write: (changes) => void (this.files = withChanges(this.files, changes)),
    })
  }

  get replies(): ReplyNote[] {
    return this.loop.attempts.map(({ result }, index) => ({
      turn: (this.turnOfReply[index] ?? 0) + 1,
      outcome: result.outcome,
      errorClass: classOf(result),
      ...(result.outcome === 'refused' ? { reason: result.reason, repairs: [] } : { repairs: result.repairs }),
    }))
  }

  /** All that the accepted edits changed. */
  get diff(): string {
    const [start, end] = [this.task.files, this.files].map((files) => new Map(Object.entries(files)))
    const changes = Object.keys({ ...this.task.files, ...this.files })
      .map((path) => ({ path, before: start?.get(path) ?? null, after: end?.get(path) ?? null }))
      .filter(({ before, after }) => before !== after)
    return synthesizeDiff(changes)
  }

  /** Goes through every turn, asking again after a refusal. Throws `FormatFailure` when the loop gives up. */
  async run(chat: Chat, seed: number): Promise<void> {
    let feedback = ''
    for (const [turn, { request }] of this.task.turns.entries()) {
      this.turn = turn
      let prompt = [feedback, requestPrompt(this.files, request)].filter(Boolean).join('\n\n')
      for (let accepted = false; !accepted; prompt = feedback) {
        this.messages.push({ role: 'user', content: prompt })
        this.remindersSent = this.loop.reminders
        const { text, message, finishReason } = await chat({ messages: [...this.messages], seed })
        const { tool_calls: _calls, ...said } = message
        this.messages.push({ ...said, content: text || '(no reply)' })
        this.turnOfReply.push(turn)
        const step = this.loop.submit(text, finishReason)
        accepted = step.result.outcome !== 'refused'
        feedback = step.feedback
      }
    }
  }
}
