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
