import { jsonText } from '../files/index.js'
import type { Chat, ChatMessage, ToolSpec } from '../model/index.js'
import { sum } from '../stats/index.js'
import { addResult, replyStep, type Step } from './step.js'

/** Which part of an arm a step belongs to. */
export type Phase = 'layer' | 'agent'

export interface TrajectoryHeader {
  agent: { name: string; version: string }
  notes?: string
  extra: Record<string, unknown>
}

/** What an arm said and did in one trial, written as ATIF 1.8. */
export class Trajectory {
  readonly #steps: Step[] = []
  readonly #seen = new WeakSet<ChatMessage>()
  #tools: ToolSpec[] | undefined

  add(phase: Phase, step: Step): Step {
    const added = { ...step, extra: { ...step.extra, phase } }
    this.#steps.push(added)
    return added
  }

  stepsOf(phase: Phase): Step[] {
    return this.#steps.filter(({ extra }) => extra?.['phase'] === phase)
  }

  get hadTools(): boolean {
    return (this.#tools?.length ?? 0) > 0
  }

  /** The first tools that a program offers its model are the agent's. */
  offer(tools: ToolSpec[]): void {
    if (tools.length > 0) this.#tools ??= tools
  }

  /** Wraps `chat` so that each new prompt and each reply becomes a step. */
  recording(phase: Phase, chat: Chat): Chat {
    return async (request) => {
      if (phase === 'agent') this.#tools = request.tools
      for (const message of request.messages) {
        if (this.#seen.has(message) || (message.role !== 'system' && message.role !== 'user')) continue
        this.#seen.add(message)
        this.add(phase, { source: message.role, message: message.content })
      }
      const reply = await chat(request)
      this.add(phase, replyStep({ ...reply, text: reply.refusal ?? reply.text }))
      return reply
    }
  }

  /** Adds a tool's result to the latest step. */
  observe(callId: string, content: string): void {
    const step = this.#steps.at(-1)
    if (step) addResult(step, callId, content)
  }

  render({ agent, notes, extra }: TrajectoryHeader): string {
    const document = {
      schema_version: 'ATIF-v1.8',
      agent: { ...agent, tool_definitions: this.#tools?.map((tool) => ({ type: 'function', function: tool })) },
      notes,
      steps: this.#steps.map((step, index) => ({ step_id: index + 1, ...step })),
      final_metrics: {
        total_prompt_tokens: this.#total('prompt_tokens'),
        total_completion_tokens: this.#total('completion_tokens'),
        total_cost_usd: this.#total('cost_usd'),
        total_steps: this.#steps.length,
      },
      extra,
    }
    return jsonText(document)
  }

  /** Left out unless every metered step gave the figure. */
  #total(key: 'prompt_tokens' | 'completion_tokens' | 'cost_usd'): number | undefined {
    const figures = this.#steps.flatMap(({ metrics }) => (metrics ? [metrics[key]] : []))
    const known = figures.filter((figure) => figure !== undefined)
    return known.length > 0 && known.length === figures.length ? sum(known) : undefined
  }
}
