import { z } from 'zod'
import { tryParseJson } from '../../files/index.js'
import { addCall, addResult, clipped, type Step } from '../step.js'

/** A count that a program leaves out when it is 0. */
export const tally = z.number().min(0).catch(0)

export const toolInput = z.record(z.string(), z.unknown()).catch({})

/** The values of this shape in an output: one per line, or one for the whole text. Anything else is passed over. */
export function eventsIn<T>(text: string, schema: z.ZodType<T>): T[] {
  const whole = tryParseJson(text.slice(Math.max(0, text.search(/^(?:\{|\[\s*\{)/m))))
  const values = whole === undefined ? text.split('\n').map(tryParseJson) : [whole].flat()
  return values.flatMap((value) => schema.safeParse(value).data ?? [])
}

/** Gathers the steps of a trajectory from events as they come. */
export class Steps {
  readonly all: Step[] = []
  readonly #byCall = new Map<string, Step>()

  begin(): Step {
    const step: Step = { source: 'agent', message: '' }
    this.all.push(step)
    return step
  }

  get current(): Step {
    return this.all.at(-1) ?? this.begin()
  }

  /** The step that is under way: a new one once a tool has answered. */
  get open(): Step {
    return this.current.observation ? this.begin() : this.current
  }

  call(step: Step, id: string, name: string, input: Record<string, unknown>): void {
    addCall(step, { id, name, arguments: input })
    this.#byCall.set(id, step)
  }

  called(name: string): boolean {
    return this.all.some((step) => step.tool_calls?.some((call) => call.function_name === name))
  }

  answer(id: string, result: unknown): void {
    const step = this.#byCall.get(id)
    if (step) addResult(step, id, clipped(typeof result === 'string' ? result : JSON.stringify(result ?? null)))
  }
}
