import { fileNameFor } from '../../text/index.js'
import type { Cell } from '../record.js'

/** What a run keeps in its folder. */
export const runFiles = {
  journal: 'journal.jsonl',
  replies: 'replies.jsonl',
  attachments: 'runs',
  raw: 'results.raw.json',
  earlier: 'earlier',
} as const

/** What is rendered from the records, and can always be rendered again. */
export const renderedFiles = ['results.json', 'results.md', 'report.html', 'diff-repair-report.json'] as const

export function taskFolder(suite: string, task: string): string {
  return `${runFiles.attachments}/${fileNameFor(suite)}/${fileNameFor(task)}`
}

/** Where a trial's attachments go, inside the run's folder. */
export function trialFolder({ suite, task, arm, repeat }: Cell): string {
  return `${taskFolder(suite, task)}/${fileNameFor(arm)}-${repeat}`
}
