import { z } from 'zod'
import { askJson, boundedText, tagged, type ChatRequest } from '../../model/index.js'
import { intentPrompt, recompilePrompt } from '../prompts.js'
import type { Layer } from './layer.js'

const sentence = z.string().trim().min(1)
const note = boundedText(300)

/** A server that enforces the schema then stops a model that loops in a list. A longer list is still accepted. */
function shortList<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item).meta({ maxItems: 5 })
}

const questionSchema = z.object({
  text: sentence,
  options: shortList(z.object({ id: z.string(), label: z.string() })),
  recommended: z.string(),
})

const intentObjectSchema = z
  .object({
    goal: note,
    observedProblem: note,
    keep: shortList(note),
    deny: shortList(note),
    desiredOutcome: note,
    unknowns: shortList(note),
    interpretations: shortList(z.object({ reading: sentence, observableDifference: note })).min(2),
    divergent: z.boolean(),
    question: questionSchema.nullable(),
    refinedDirective: sentence,
  })
  .refine(({ divergent, question }) => !divergent || question !== null, {
    path: ['question'],
    error: 'a question is needed when divergent is true',
  })
export type IntentObject = z.infer<typeof intentObjectSchema>

const directiveSchema = z.object({ refinedDirective: sentence })

/** Compiles the request into a directive, after one question if its readings diverge. */
export const intentLayer: Layer = async ({ request, repoMap, chat, user }) => {
  const repository = await repoMap()
  const intent = await askJson(chat, conversation(intentPrompt.text, { request, repository }), intentObjectSchema)
  if (!intent.divergent || intent.question === null) return withAssumption(intent)

  const question = wordQuestion(intent.question)
  const answer = await user.ask(question)
  const known = { request, repository, earlier_reading: JSON.stringify(intent), question, answer }
  return (await askJson(chat, conversation(recompilePrompt.text, known), directiveSchema)).refinedDirective
}

function conversation(system: string, inputs: Record<string, string>): ChatRequest {
  return {
    purpose: 'intent',
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: tagged(inputs) },
    ],
  }
}

function withAssumption({ refinedDirective, interpretations: [likeliest] }: IntentObject): string {
  const isStated = /\bassum/i.test(refinedDirective)
  return isStated || !likeliest
    ? refinedDirective
    : `${refinedDirective}\n\nAssuming this reading: ${likeliest.reading}`
}

function wordQuestion({ text, options, recommended }: z.infer<typeof questionSchema>): string {
  const choices = options.map(({ id, label }) => `${id}) ${label}${id === recommended ? ' (recommended)' : ''}`)
  return [text, ...choices].join('\n')
}
