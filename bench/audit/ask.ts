import type { z } from 'zod'
import { askJson, InvalidOutput, type Chat, type ChatRequest } from '../model/index.js'

/** One prompt in a fresh conversation. `run` tells apart the calls that send the same prompt. */
export interface Question {
  step: 'A' | 'B' | 'compare-A' | 'compare-B' | 'pair' | 'adapt' | 'triage' | 'review'
  run?: number
  prompt: string
}

/** The audit's way to a model. Each method gives a usable answer or throws, so a cache around it keeps no failure. */
export interface Asker {
  text: (question: Question) => Promise<string>
  json: <Answer>(question: Question, schema: z.ZodType<Answer>) => Promise<Answer>
}

export function askerFor(chat: Chat): Asker {
  return {
    text: async (question) => {
      const { text, refusal, finishReason } = await chat(requestFor(question))
      const fail = (why: string): InvalidOutput => new InvalidOutput(`A run of direction ${question.step} ${why}`)
      if (refusal !== undefined) throw fail(`was refused: ${refusal}`)
      if (finishReason === 'length') throw fail('was cut off at the token limit. Raise --max-tokens.')
      if (text.trim() === '') throw fail('gave an empty reply.')
      return text.trim()
    },
    json: (question, schema) => askJson(chat, requestFor(question), schema),
  }
}

function requestFor({ step, run, prompt }: Question): ChatRequest {
  return { messages: [{ role: 'user', content: prompt }], purpose: run === undefined ? step : `${step} ${run}` }
}

/** The step and run of a request, for a mock. */
export function questionOf({ purpose = '', messages }: ChatRequest): { step: string; run: number; prompt: string } {
  const [step = '', run = 0] = purpose.split(' ')
  return { step, run: Number(run), prompt: messages.find(({ role }) => role === 'user')?.content ?? '' }
}

/** Like `Promise.all`, but lets every call end first, so that what was paid for reaches the cache. */
export async function allAnswered<const Calls extends readonly unknown[]>(
  calls: Calls,
): Promise<{ -readonly [Index in keyof Calls]: Awaited<Calls[Index]> }> {
  await Promise.allSettled(calls)
  return Promise.all(calls)
}
