import { z } from 'zod'
import type { Trial } from '../../experiment/index.js'
import { Fault, messageOf, StorageError } from '../../files/index.js'
import { askJson, tagged, type ChatMessage } from '../../model/index.js'
import { judgePrompt } from '../prompts.js'
import type { IntentTask } from '../../tasks/index.js'
import { clipText } from '../../text/index.js'
import { type Judgement } from './detail.js'

const LONGEST_REASON = 300

const verdictSchema = z.object({ reason: z.string(), met: z.boolean() })

export const lineKey = (index: number): string => `line${index + 1}`

/** Scores each rubric line from the task and the diff alone, so that nothing tells the judge which arm it sees. */
export async function judge(
  task: IntentTask,
  diff: string,
  model: string,
  { chat, signal }: Pick<Trial, 'chat' | 'signal'>,
): Promise<Judgement> {
  const { rubric, question_answer } = task.oracle
  // A line such as "nothing else changes" is met by doing nothing, so an idle arm would score.
  if (diff === '') return { model, lines: rubric.map((line) => ({ line, met: false, reason: 'Nothing was changed.' })) }
  const inputs = tagged({
    request: task.messy_request,
    meaning: question_answer,
    diff,
    rubric: rubric.map((line, index) => `${lineKey(index)}: ${line}`).join('\n'),
  })
  const messages: ChatMessage[] = [
    { role: 'system', content: judgePrompt.text },
    { role: 'user', content: inputs },
  ]
  const schema = z.object(Object.fromEntries(rubric.map((_, index) => [lineKey(index), verdictSchema])))
  try {
    const verdicts = await askJson(chat, { purpose: 'judge', model, messages }, schema)
    const lines = rubric.map((line, index) => {
      const { met, reason } = verdictSchema.parse(verdicts[lineKey(index)])
      return { line, met, reason: clipText(reason, LONGEST_REASON) }
    })
    return { model, lines }
  } catch (error) {
    if (signal.aborted || error instanceof StorageError || (error instanceof Fault && error.stopsRun)) throw error
    return { model, unavailable: clipText(messageOf(error), LONGEST_REASON) }
  }
}

/** The share of rubric lines that were met. */
export function accuracyOf(judgement: Judgement | undefined): number | null {
  if (!judgement || !('lines' in judgement)) return null
  return judgement.lines.filter(({ met }) => met).length / judgement.lines.length
}
