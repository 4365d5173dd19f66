import { jsonText } from '../../files/index.js'
import type { MeteredModel } from '../../model/index.js'
import { secretRedactor } from '../../text/index.js'
import { writeFiles } from '../files.js'
import { PROMPT_VERSION } from './prompt-texts.js'
import type { Prompt } from './prompts.js'
import { suggest, type Suggestion } from './suggest.js'
import type { TriedSuggestion } from './try.js'

export interface Advice {
  mock: boolean
  suggestions: Suggestion[]
}

/** Gives an attempt for each reply, in their order. */
export type TryReplies = (replies: string[]) => Promise<TriedSuggestion[]>

/** Asks the model, and saves its answers in the folder: at once, and again when they have been tried. */
export async function advise(
  advisor: MeteredModel,
  prompts: readonly Prompt[],
  folder: string,
  tryReplies: TryReplies | undefined,
): Promise<Advice> {
  const redact = secretRedactor()
  const save = (suggestions: Suggestion[]): Advice => {
    const { mock, name: model } = advisor
    const content = { schemaVersion: 1, mock, model, prompt_version: PROMPT_VERSION, suggestions }
    writeFiles(folder, { 'ai_suggestions.json': redact(jsonText(content)) })
    return { mock, suggestions }
  }
  const redacted = prompts.map((prompt) => ({ ...prompt, text: redact(prompt.text) }))
  const advice = save(await suggest(advisor, redacted))
  return tryReplies ? save(await withAttempts(advice.suggestions, tryReplies, folder)) : advice
}

async function withAttempts(suggestions: Suggestion[], tryReplies: TryReplies, folder: string): Promise<Suggestion[]> {
  const replies = suggestions.flatMap(({ suggestion }) => suggestion ?? [])
  const attempts = replies.length === 0 ? [] : await tryReplies(replies)
  return suggestions.map((entry, index) => {
    const tried = entry.suggestion === null ? undefined : attempts.shift()
    if (!tried) return entry
    const { diff, ...attempt } = tried
    const patch = `suggestion_${index + 1}.patch`
    if (diff !== undefined) writeFiles(folder, { [patch]: diff })
    return { ...entry, attempt: { ...attempt, patch: diff === undefined ? null : patch } }
  })
}
