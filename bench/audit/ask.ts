import type { z } from 'zod'
import { askJson, InvalidOutput, type Chat, type ChatReply, type ChatRequest } from '../model/index.js'

/** One prompt in a fresh conversation. `run` tells apart the calls that send the same prompt. */
export interface Question {
  step: 'choose' | 'A' | 'B' | 'compare-A' | 'compare-B' | 'pair' | 'adapt' | 'triage' | 'review'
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
      const first = await chat(requestFor(question))
      // Like an invalid JSON reply, an unusable run gets one more try.
      const reply = problemWith(first, question) === null ? first : await chat(requestFor(question))
      const problem = problemWith(reply, question)
      if (problem !== null) throw new InvalidOutput(`A run of direction ${question.step} ${problem}`)
      return reply.text.trim()
    },
    json: (question, schema) => askJson(chat, requestFor(question), schema),
  }
}

function problemWith({ text, refusal, finishReason }: ChatReply, question: Question): string | null {
  if (refusal !== undefined) return `was refused: ${refusal}`
  if (finishReason === 'length') return 'was cut off at the token limit. Raise --max-tokens.'
  if (text.trim() === '') return 'gave an empty reply.'
  return saysSomething(text, question) ? null : 'only repeated what it was sent. Use a more capable model.'
}

/**
 * Whether a reply adds anything to its prompt. A copy of the prompt has no differences, so it would be judged coherent.
 * A B reply must also have prose, or a "shall" line inside its code.
 */
function saysSomething(reply: string, { step, prompt }: Question): boolean {
  const sent = new Set(prompt.split('\n').map((line) => line.trim()))
  const isNew = (line: string): boolean => !sent.has(line.trim()) && !/^\s*```+[\w+#-]*\s*$/.test(line)
  const own = (text: string): string[] => text.split('\n').filter(isNew)
  if (step !== 'B') return own(reply).length > 0
  const prose = reply.replace(/^```[^]*?^```/gm, '')
  return own(prose).length > 0 || own(reply).some((line) => /\bshall\b/i.test(line))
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
