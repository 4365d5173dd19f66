import { InvalidOutput } from '../model/index.js'
import { applyReply } from './apply.js'
import {
  describeRepairs,
  refused,
  rungs,
  type EditFormat,
  type EditResult,
  type ErrorClass,
  type FileChange,
  type Repair,
} from './outcome.js'
import { refusalPrompt, reminderPrompt } from './prompts.js'
import type { Files, Tree } from './tree.js'

const REMIND_AT = 2
const FAIL_AT = 4

/** Where a conversation's edits land. */
export interface EditTarget {
  /** The files as they are now. */
  read: () => Files | Tree
  write: (changes: readonly FileChange[]) => void
}

export interface EditAttempt {
  /** The reply as the model sent it. */
  raw: string
  result: EditResult
}

export interface LoopStep extends EditAttempt {
  /** What to tell the model: why it was refused, the one reminder, both, or nothing. */
  feedback: string
}

/** The model kept breaking the format. That is the arm's doing, so the trial fails. */
export class FormatFailure extends InvalidOutput {
  override readonly name: string = 'FormatFailure'
  readonly errorClass: ErrorClass
  readonly rawBlock: string

  constructor({ raw, result }: EditAttempt) {
    const last = result.outcome === 'refused' ? result.message : `It needed ${describeRepairs(result.repairs)}.`
    super(`${FAIL_AT} edits were repaired or refused. The last: ${last}`)
    this.errorClass = classOf(result) ?? 'MALFORMED-MARKERS'
    this.rawBlock = result.outcome === 'refused' ? result.rawBlock : raw
  }
}

/** What was wrong with one reply; nothing for a strict one. */
export function classOf(result: EditResult): ErrorClass | undefined {
  if (result.outcome === 'refused') return result.errorClass
  if (result.outcome === 'strict') return undefined
  return result.repairs.some(({ rung }) => rung.startsWith('hunk-')) ? 'WRONG-HUNK-COUNTS' : 'MALFORMED-MARKERS'
}

/**
 * The edits of one conversation. A reply that is not strict counts as one repair, whether the ladder fixes it or the
 * model has to. The second brings the one reminder; the fourth is not written, and throws a `FormatFailure`.
 */
export class RepairLoop {
  /** Every reply, in order, whatever came of it. */
  readonly attempts: EditAttempt[] = []
  private readonly format: EditFormat
  private readonly target: EditTarget

  constructor(format: EditFormat, target: EditTarget) {
    this.format = format
    this.target = target
  }

  get repairCount(): number {
    return this.attempts.filter(({ result }) => result.outcome !== 'strict').length
  }

  get reminders(): number {
    return Number(this.repairCount >= REMIND_AT)
  }

  /** How often each rung was used. */
  get repairs(): Repair[] {
    const used = this.attempts.flatMap(({ result }) => (result.outcome === 'refused' ? [] : result.repairs))
    return rungs
      .map((rung) => ({
        rung,
        count: used.reduce((sum, repair) => sum + (repair.rung === rung ? repair.count : 0), 0),
      }))
      .filter(({ count }) => count > 0)
  }

  /** The provider's `finishReason` settles whether a reply was cut off, where its text alone cannot. */
  submit(raw: string, finishReason: string | null = null): LoopStep {
    const result = this.read(raw, finishReason)
    const attempt = { raw, result }
    this.attempts.push(attempt)
    if (this.repairCount >= FAIL_AT) throw new FormatFailure(attempt)
    if (result.outcome !== 'refused') this.target.write(result.changes)
    const feedback = [
      ...(result.outcome === 'refused' ? [refusalPrompt(result)] : []),
      ...(result.outcome !== 'strict' && this.repairCount === REMIND_AT ? [reminderPrompt(this.format)] : []),
    ]
    return { ...attempt, feedback: feedback.join('\n\n') }
  }

  private read(raw: string, finishReason: string | null): EditResult {
    if (finishReason === 'length')
      return refused('cut-off', 'The reply was cut off at the token limit. Send only the edit, and keep it short.', raw)
    const complete = finishReason === 'stop'
    const whole = complete && !raw.endsWith('\n') ? `${raw}${raw.includes('\r\n') ? '\r\n' : '\n'}` : raw
    return applyReply(whole, this.target.read(), { format: this.format, complete })
  }
}
