import { z } from 'zod'
import { jsonPrompt, jsonSchemaOf } from '../model/index.js'
import { canonicalJson, sha256 } from '../text/index.js'
import type { Asker, Question } from './ask.js'
import { readState, saveState } from './store.js'

const CACHE_VERSION = 1

/**
 * Answers from the project's cache where it can. `model` is everything else that shapes an answer: the model's name,
 * its endpoint and settings, and whether it is the mock.
 */
export function cachedAsker(asker: Asker, root: string, model: unknown, onHit: () => void): Asker {
  async function through<Answer>(
    question: Question,
    schema: z.ZodType<Answer>,
    ask: () => Promise<Answer>,
  ): Promise<Answer> {
    const shape = jsonSchemaOf(schema)
    const key = { version: CACHE_VERSION, model, question, shape, jsonPrompt: jsonPrompt.version }
    const name = `cache/${sha256(canonicalJson(key))}.json`
    const stored = z.object({ version: z.literal(CACHE_VERSION), answer: schema }).safeParse(readState(root, name))
    if (stored.success) {
      onHit()
      return stored.data.answer
    }
    const answer = await ask()
    saveState(root, name, { version: CACHE_VERSION, answer })
    return answer
  }
  return {
    text: (question) => through(question, z.string(), () => asker.text(question)),
    json: (question, schema) => through(question, schema, () => asker.json(question, schema)),
  }
}
