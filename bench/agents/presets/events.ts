import { z } from 'zod'
import { parseJson } from '../../model/index.js'
import type { AgentStep } from './preset.js'

/** A count that a program leaves out when it is 0. */
export const tally = z.number().min(0).catch(0)

export const toolInput = z.record(z.string(), z.unknown()).catch({})

/** The values of this shape in an output: one per line, or one for the whole text. Anything else is passed over. */
export function eventsIn<T>(text: string, schema: z.ZodType<T>): T[] {
  const whole = parseJson(text.slice(Math.max(0, text.search(/^(?:\{|\[\s*\{)/m))))
  const values = whole === undefined ? text.split('\n').map(parseJson) : [whole].flat()
  return values.flatMap((value) => schema.safeParse(value).data ?? [])
}

const LONGEST_RESULT = 20_000

/** Gathers the steps of a trajectory from events as they come. */
export class Steps {
  readonly all: AgentStep[] = []
  readonly #byCall = new Map<string, AgentStep>()

  begin(model?: string): AgentStep {
    const step: AgentStep = { source: 'agent', message: '', ...(model !== undefined && { model_name: model }) }
    this.all.push(step)
    return step
  }

  get current(): AgentStep {
    return this.all.at(-1) ?? this.begin()
  }

  /** The step that is under way: a new one once a tool has answered. */
  get open(): AgentStep {
    return this.current.observation ? this.begin() : this.current
  }

  call(step: AgentStep, id: string, name: string, input: Record<string, unknown>): void {
    step.tool_calls = [...(step.tool_calls ?? []), { tool_call_id: id, function_name: name, arguments: input }]
    this.#byCall.set(id, step)
  }

  called(name: string): boolean {
    return this.all.some((step) => step.tool_calls?.some((call) => call.function_name === name))
  }

  answer(id: string, result: unknown): void {
    const step = this.#byCall.get(id)
    if (!step) return
    const text = typeof result === 'string' ? result : JSON.stringify(result ?? null)
    const content = text.length > LONGEST_RESULT ? `${text.slice(0, LONGEST_RESULT)}\n[… cut]` : text
    step.observation = { results: [...(step.observation?.results ?? []), { source_call_id: id, content }] }
  }
}
