import { z } from 'zod'
import { decodeText } from '../../files/index.js'
import { askJson, type ChatModel } from '../../model/index.js'
import type { CommitDraft } from './commit-draft.js'
import type { Draft } from './draft.js'
import { rewordPrompt } from './prompts.js'
import { withNeeds } from './request.js'

const LONGEST_DIFF = 16_000
const MOST_REPLY_TOKENS = 4000

const sentence = z.string().trim().min(1)
const wordingSchema = z.object({
  vagueRequest: sentence,
  answer: sentence,
  questionNecessary: z.boolean(),
  rubric: z.array(sentence).min(1).max(8),
})

/** Has a model write a vague request, the user's answer and a rubric, each labelled as model-written. */
export async function reword(
  { draft, message, needs }: CommitDraft,
  model: ChatModel,
  signal?: AbortSignal,
): Promise<Draft> {
  const diff = draft.reference ? decodeText(draft.reference) : ''
  const shown = diff.length > LONGEST_DIFF ? `${diff.slice(0, LONGEST_DIFF)}\n[the rest is left out]` : diff
  const wording = await askJson(
    (request) => model.chat(request, { signal }),
    {
      purpose: 'wording',
      maxTokens: MOST_REPLY_TOKENS,
      messages: [
        { role: 'system', content: rewordPrompt.text },
        { role: 'user', content: `Message:\n${message}\n\nDiff:\n${shown}` },
      ],
    },
    wordingSchema,
  )
  return {
    ...draft,
    messy_request: withNeeds(wording.vagueRequest, needs),
    model_written: ['messy_request', 'question_answer', 'question_necessary', 'rubric'],
    source: { ...draft.source, message, model: model.name, prompt: rewordPrompt.version },
    oracle: {
      ...draft.oracle,
      question_answer: wording.answer,
      question_necessary: wording.questionNecessary,
      rubric: wording.rubric,
    },
  }
}
