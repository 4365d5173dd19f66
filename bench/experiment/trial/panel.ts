import { basename } from 'node:path'
import type { Step } from '../../document/index.js'
import { clipWithPointer } from '../../text/index.js'
import type { TrialRecord } from '../record.js'
import { findAttachment } from '../store/attachments.js'
import { readAttachment } from '../store/transcript.js'

const LONGEST_TEXT = 60_000
const LONGEST_STEP = 2000
/** The UI does not wrap lines, and has room for this many characters at 1280 px. */
const LONG_LINE = /(?=.{69})(?:.{1,67} |.{68})/g

/** A trial's diff, check output and conversation as plain texts, by the names that the vitest UI shows beside them. */
export function panelTexts(
  { attachments = [], conversation }: TrialRecord,
  folder: string | undefined,
): Record<string, string> {
  const entries = attachments.flatMap((path) => {
    const file = folder === undefined ? undefined : findAttachment(folder, path)
    return file === undefined ? [] : [entryOf(path, file)]
  })
  const order = ([name]: [string, string]): number => (name === 'diff' ? 0 : name === 'conversation' ? 1 : 2)
  return Object.fromEntries([
    ...entries.toSorted((a, b) => order(a) - order(b)),
    ...(conversation ? [['conversation', transcriptText(conversation)]] : []),
  ])
}

function entryOf(path: string, file: string): [string, string] {
  const name = basename(path)
  const { text, steps } = readAttachment(path, file)
  const shown = clipWithPointer(steps ? transcriptText(steps) : text, LONGEST_TEXT, path)
  if (name === 'diff.patch') return ['diff', shown || 'No change.']
  return [steps ? 'conversation' : `file ${name}`, shown]
}

function transcriptText(steps: readonly Step[]): string {
  return steps
    .map(
      ({ title, text }) =>
        `── ${title}\n${clipWithPointer(text.trimEnd(), LONGEST_STEP, "the trial's folder").replace(LONG_LINE, '$&\n')}`,
    )
    .join('\n\n')
}
