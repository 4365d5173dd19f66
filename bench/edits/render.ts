import { codeBlock } from '../text/index.js'
import { hunksBetween } from './diff/hunks.js'
import { synthesizeDiff } from './diff/synthesize.js'
import type { EditFormat, FileChange } from './outcome.js'
import { BEGIN, END } from './parse/envelope.js'
import { CLOSER, DIVIDER, OPENER } from './parse/search-replace.js'

/** The reply that a faultless model would send for these changes to text files that end in a line feed. */
export function renderReply(format: EditFormat, changes: readonly FileChange[]): string {
  if (format === 'udiff') return `${codeBlock(synthesizeDiff(changes), 'diff')}\n`
  const hunksOf = ({ before, after }: FileChange): string[][] =>
    hunksBetween(before ?? '', after ?? '').map(({ body }) => body.split('\n').slice(0, -1))
  if (format === 'search-replace')
    return changes.flatMap((change) => hunksOf(change).map((hunk) => block(change.path, hunk))).join('\n')
  const sections = changes.flatMap((change) => {
    if (change.after === null) return [`*** Delete File: ${change.path}`]
    if (change.before === null) return [`*** Add File: ${change.path}`, ...hunksOf(change).flat()]
    return [`*** Update File: ${change.path}`, ...hunksOf(change).flatMap((lines) => ['@@', ...lines])]
  })
  return `${[BEGIN, ...sections, END].join('\n')}\n`
}

function block(path: string, lines: readonly string[]): string {
  const without = (sign: string): string[] =>
    lines.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1))
  return `${path}\n${codeBlock([OPENER, ...without('+'), DIVIDER, ...without('-'), CLOSER].join('\n'))}\n`
}
