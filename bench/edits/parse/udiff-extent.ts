import { Refusal } from '../outcome.js'
import { openFence } from './fence.js'
import { isBare, isNoNewlineMarker, type HunkHeader } from './hunk-body.js'
import { cutOff, type Passage } from './passage.js'
import { isBlank } from './section.js'
import { isNamePair, isPlainlyNamePair, startsGitHeader } from './udiff-header.js'

/** Where a hunk's lines end, and whether its header's counts say so too. */
export interface Extent {
  end: number
  counted: boolean
}

const BULLET = /^[-+] \S|^-{2,} ?\r?$/
/** The end of a mail, or of a tag around the diff. */
const SIGN_OFF = /^(?:--|<\/(?:diff|patch|edit|answer|code)>)\s*$/

export function startsFile(passage: Passage, index: number): boolean {
  const [line, second] = [passage.line(index), passage.line(index + 1)]
  if (startsGitHeader(line) || isPlainlyNamePair(line, second)) return true
  return isNamePair(line, second) && passage.line(index + 2).startsWith('@@')
}

/**
 * Finds where a hunk ends. The header's line counts are trusted only when something else starts right after them,
 * because counts that are too low would drop changes.
 */
export function findExtent(passage: Passage, from: number, header: HunkHeader | undefined, git: boolean): Extent {
  const byCounts = header && endByCounts(passage, from, header, git)
  const limit = passage.find(byCounts ?? from, (_, index) => isBoundary(passage, index))
  const ranOut = limit === passage.length
  const end = passage.fence && !ranOut ? limit : endBeforeProse(passage, byCounts ?? from, limit, byCounts)
  const counted = byCounts !== undefined && passage.body(byCounts, end).every(isBare)
  const extent = { end: counted ? byCounts : end, counted }
  if (ranOut)
    refuseCutOff(passage, extent, byCounts === undefined && header && fallsShort(passage.body(from, end), header))
  if (!passage.fence && !counted) refuseProseInHunk(passage.body(byCounts ?? from, end))
  return extent
}

function isBoundary(passage: Passage, index: number): boolean {
  const line = passage.line(index)
  if (line.startsWith('@@') || passage.closesAt(index) || startsFile(passage, index)) return true
  if (/^(?:diff -\w|Index: )/.test(line) && !isBlank(passage.line(index + 1))) return true
  return (
    !passage.fence && (/^<\/?think|^<{3}|^\*{3} /.test(line) || (!/^[- ]/.test(line) && openFence(line) !== undefined))
  )
}

function endByCounts(passage: Passage, from: number, header: HunkHeader, git: boolean): number | undefined {
  let { oldCount, newCount } = header
  let index = from
  for (; oldCount > 0 || newCount > 0; index++) {
    const line = passage.line(index)
    const named = !git && isPlainlyNamePair(line, passage.line(index + 1)) && !/^[-+ ]/.test(passage.line(index + 2))
    const nextFile = startsGitHeader(line) || named
    if (index === passage.length || nextFile || line.startsWith('@@') || passage.closesAt(index)) return undefined
    if (isNoNewlineMarker(line)) continue
    if (!line.startsWith('+')) oldCount--
    if (!line.startsWith('-')) newCount--
  }
  if (oldCount < 0 || newCount < 0) return undefined
  return isNoNewlineMarker(passage.line(index)) ? index + 1 : index
}

/**
 * With no fence to end it, a hunk runs to its last change and the signed lines right after that. Unless the counts end
 * it, a line that touches it or is indented may be its own, and is kept for the file to confirm.
 */
function endBeforeProse(passage: Passage, from: number, limit: number, byCounts: number | undefined): number {
  let end = from
  let proseSeen = false
  for (let index = from; index < limit; index++) {
    const line = passage.line(index)
    if (isBare(line)) continue
    const change = /^[-+]/.test(line) && !BULLET.test(line)
    const signed = index === end && /^[-+ \\]/.test(line)
    const doubtful: boolean = end !== byCounts && !proseSeen && (index === end || /^ +\S/.test(line))
    proseSeen = !change && !((signed || doubtful) && !SIGN_OFF.test(line))
    if (!proseSeen) end = index + 1
  }
  return end
}

function fallsShort(body: readonly string[], { oldCount, newCount }: HunkHeader): boolean {
  const lines = body.filter((line) => !isNoNewlineMarker(line))
  const without = (sign: string): number => lines.filter((line) => !line.startsWith(sign)).length
  return without('+') < oldCount || without('-') < newCount
}

function refuseCutOff(passage: Passage, { end, counted }: Extent, short: boolean | undefined): void {
  const last = passage.line(end - 1)
  const endsReply = passage.find(end, (line) => !isBlank(line)) === passage.length
  if (end === passage.length && !passage.reply.terminated && (!counted || passage.fence || last.startsWith('+'))) {
    throw cutOff('it ends inside a line of a hunk')
  }
  if (counted) return
  if (passage.fence) throw cutOff('the fence never closes, and the last hunk does not agree with its counts')
  if (passage.reply.complete) return
  if (endsReply && (short ?? /^[-+]/.test(last))) throw cutOff('nothing shows that the last hunk is complete')
}

/** With no fence and no valid counts, a last line that starts with "+" may be prose, such as a list item. */
function refuseProseInHunk(uncounted: readonly string[]): void {
  const last = uncounted.at(-1) ?? ''
  if (!last.startsWith('+') || !(BULLET.test(last) || isBare(uncounted.at(-2)))) return
  throw new Refusal(
    'wrong-numbers',
    'It is unclear where a hunk ends and the text after it begins. Put the diff in a code fence, and correct its counts.',
  )
}
