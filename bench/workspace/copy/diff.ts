import { isUtf8 } from 'node:buffer'
import { readFileSync, readlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import type * as Diff from 'diff'
import { attempt, MEBIBYTE } from '../../files/index.js'
import { count, secretRedactor } from '../../text/index.js'
import { leafAt, type Change, type ScannedFolder } from './changes.js'
import type { TreeEntry } from './tree.js'
import { quotePath } from '../git-path.js'

export interface DiffLimits {
  /** For the whole diff. Default 200,000. A file gets at most a quarter, so that it cannot crowd out the rest. */
  maxChars?: number
  /** Keeps secrets, for a patch that will be applied. */
  verbatim?: boolean
}

const LARGEST_TEXT = MEBIBYTE
// The search is quadratic in the number of edits. Past this, the file is shown as replaced whole.
const MOST_EDITS = 1000

const loadDiff: (name: 'diff') => typeof Diff = createRequire(import.meta.url)

/** A unified diff in git's form, for people and judges. It holds no secret, and says where it was cut. */
export function renderDiff(
  before: ScannedFolder,
  after: ScannedFolder,
  changes: readonly Change[],
  limits: DiffLimits = {},
): string {
  const { maxChars = 200_000 } = limits
  const clean = limits.verbatim ? String : secretRedactor()
  let text = ''
  for (const [index, change] of changes.entries()) {
    const section = cut(clean(sectionOf(before, after, change)), maxChars / 4)
    if (index > 0 && text.length + section.length > maxChars) {
      return `${text}[… ${count(changes.length - index, 'more changed file')} left out …]\n`
    }
    text += section
  }
  return text
}

function cut(section: string, most: number): string {
  if (section.length <= most) return section
  const kept = section.slice(0, section.lastIndexOf('\n', most) + 1)
  return `${kept}[… ${count(section.length - kept.length, 'more character')} of this file's diff left out …]\n`
}

function sectionOf(before: ScannedFolder, after: ScannedFolder, change: Change): string {
  const { path } = change
  const from = change.kind === 'renamed' ? change.from : path
  const header = `diff --git ${quote(`a/${from}`)} ${quote(`b/${path}`)}\n`
  if (change.kind === 'renamed')
    return `${header}similarity index 100%\nrename from ${quote(from)}\nrename to ${quote(path)}\n`
  const [old, now] = [leafAt(before, path), leafAt(after, path)]
  const head = header + modeLines(old, now)
  if (change.kind === 'mode') return head
  const [oldText, newText] = [textOf(before, path), textOf(after, path)]
  if (oldText === undefined || newText === undefined) {
    return `${head}Not shown, being binary, large or special: ${old?.size ?? 0} bytes before, ${now?.size ?? 0} after\n`
  }
  if (oldText === newText) return head
  const names = `--- ${old ? quote(`a/${path}`) : '/dev/null'}\n+++ ${now ? quote(`b/${path}`) : '/dev/null'}\n`
  return head + names + hunksOf(oldText, newText)
}

function quote(path: string): string {
  return quotePath(path, { readable: true })
}

function modeLines(old: TreeEntry | undefined, now: TreeEntry | undefined): string {
  const [before, after] = [old, now].map((entry) =>
    entry?.kind === 'link' ? 120000 : entry?.executable ? 100755 : 100644,
  )
  if (!old) return `new file mode ${after}\n`
  if (!now) return `deleted file mode ${before}\n`
  return before === after ? '' : `old mode ${before}\nnew mode ${after}\n`
}

function textOf(side: ScannedFolder, path: string): string | undefined {
  const entry = leafAt(side, path)
  if (!entry) return ''
  if (entry.kind === 'link') return attempt(() => readlinkSync(`${side.root}/${path}`))
  if (entry.kind !== 'file' || entry.size > LARGEST_TEXT) return undefined
  const bytes = attempt(() => readFileSync(`${side.root}/${path}`))
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString('utf8') : undefined
}

function hunksOf(oldText: string, newText: string): string {
  const options = { context: 3, maxEditLength: MOST_EDITS }
  const patch =
    oldText && newText ? loadDiff('diff').structuredPatch('', '', oldText, newText, '', '', options) : undefined
  const span = (start: number, lines: number): string => `${lines === 0 ? start - 1 : start},${lines}`
  return (patch?.hunks ?? [replacement(oldText, newText)])
    .map(
      (hunk) =>
        `@@ -${span(hunk.oldStart, hunk.oldLines)} +${span(hunk.newStart, hunk.newLines)} @@\n${hunk.lines.join('\n')}\n`,
    )
    .join('')
}

function replacement(oldText: string, newText: string): Diff.StructuredPatchHunk {
  const marked = (sign: string, text: string): string[] =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map(
      (line) => sign + (line.endsWith('\n') ? line.slice(0, -1) : `${line}\n\\ No newline at end of file`),
    )
  const [removed, added] = [marked('-', oldText), marked('+', newText)]
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: [...removed, ...added] }
}
