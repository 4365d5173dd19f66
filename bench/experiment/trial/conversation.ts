import { Fault } from '../../files/index.js'
import { ContextOverflow, type ChatModel, type ChatReply, type ChatRequest, type Usage } from '../../model/index.js'
import type { Spending } from '../define/definition.js'
import type { Cell } from '../record.js'
import { requestKey, type Replies, type SavedReply } from '../store/replies.js'
import type { Clock } from './clock.js'
import { OVERHEAD, type Meter } from './meter.js'

/** A model call's cost to the run. Where the provider gave no usage, `estimate` is made from the text's length. */
export interface Charge extends Spending {
  model?: string
  estimate?: Usage
}

type Request = ChatRequest & { model: string }

export interface ConversationParts {
  cell: Cell
  /** The model for requests that name none. */
  modelName: string
  model: () => ChatModel
  /** Absent for the mock, whose replies are not worth saving. */
  replies: Replies | undefined
  meter: Meter
  clock: () => Clock | undefined
  signal: AbortSignal
  charge: (charge: Charge) => void
}

/** One trial's model calls: saved, replayed, metered, and kept off the arm's clock while they wait. */
export class Conversation {
  readonly #parts: ConversationParts
  readonly #timesAsked = new Map<string, number>()
  /** The first fault that the trial must not be measured through, even if its code caught it. */
  fault: Fault | undefined
  /** The request fields of the arm's first call. */
  sent: Record<string, unknown> | undefined

  constructor(parts: ConversationParts) {
    this.#parts = parts
  }

  async chat(given: ChatRequest): Promise<ChatReply> {
    const { meter, modelName, signal } = this.#parts
    signal.throwIfAborted()
    const request = { ...given, model: given.model ?? modelName }
    const purpose = request.purpose ?? 'arm'
    const byArm = meter.armRunning && purpose !== 'judge'
    // A judge's or a simulated user's time is not the arm's.
    const paused = meter.armRunning && OVERHEAD.has(purpose) ? this.#parts.clock() : undefined
    paused?.wait(true, 0)
    try {
      const reply = await this.#answer(request, paused ? undefined : this.#parts.clock())
      meter.add(purpose, spendingOf(reply))
      if (byArm && purpose !== 'user') this.sent ??= reply.sent
      return reply
    } catch (error) {
      if (error instanceof Fault && (byArm || error.stopsRun || error.kind === 'replay')) this.fault ??= error
      throw error
    } finally {
      paused?.wait(false, 0)
    }
  }

  async #answer(request: Request, clock: Clock | undefined): Promise<ChatReply> {
    const { cell, replies } = this.#parts
    if (!replies) return (await this.#call(request, clock)).reply
    const hash = requestKey(request)
    // The same request twice, as in a vote, must get two replies.
    const occurrence = this.#timesAsked.get(hash) ?? 0
    this.#timesAsked.set(hash, occurrence + 1)
    const key = `${hash}.${occurrence}`
    const saved = replies.find(cell, key)
    if (saved) return reuse(saved, clock)
    try {
      const { reply, ms } = await this.#call(request, clock)
      replies.save(cell, key, { reply, ms })
      return reply
    } catch (error) {
      if (error instanceof ContextOverflow) replies.save(cell, key, { overflow: error.message })
      throw error
    }
  }

  async #call(request: Request, clock: Clock | undefined): Promise<{ reply: ChatReply; ms: number }> {
    const { meter, signal, charge } = this.#parts
    const model = this.#parts.model()
    const started = performance.now()
    clock?.callOpened()
    try {
      const reply = await model.chat(request, {
        signal,
        onWait: (waiting, lostMs) => clock?.wait(waiting, lostMs),
        onWaste: (waste) => {
          meter.add('waste', spendingOf(waste))
          charge({ ...spendingOf(waste), model: request.model, estimate: waste.usage })
        },
      })
      charge({ ...spendingOf(reply), model: request.model, estimate: reply.usage ?? estimateUsage(request, reply) })
      return { reply, ms: Math.max(0, Math.round(performance.now() - started - reply.waitedMs)) }
    } finally {
      clock?.callClosed()
    }
  }
}

function reuse(saved: SavedReply, clock: Clock | undefined): ChatReply {
  if ('overflow' in saved) throw new ContextOverflow(saved.overflow)
  clock?.add(saved.ms)
  return saved.reply
}

function spendingOf({ usage, costUsd }: Pick<ChatReply, 'usage' | 'costUsd'>): Spending {
  return { tokens: usage && usage.prompt + usage.completion, costUsd }
}

/** Three characters a token is on the high side, which is the safe side for a budget. */
function estimateUsage({ messages, tools }: ChatRequest, reply: ChatReply): Usage {
  const tokensIn = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 3)
  return { prompt: tokensIn([messages, tools]), completion: tokensIn(reply.message) }
}
