import { blaming, Refusal, type Rung } from '../outcome.js'
import { newSide, oldSide, type Hunk } from '../parse/section.js'
import { codexAgrees } from './codex-order.js'
import { BOM, type Document } from './document.js'
import { refuseUnprovenIndent } from './indent.js'
import { ambiguous, isExact, locate, type Placement } from './locate.js'
import { rewrite, type Line, type Rewrite } from './rewrite.js'

/**
 * Applies all of a reply's hunks for one file. Each is placed in the file as it was before the reply, so that their
 * order cannot change the result. A `group` is the hunks that came under one header.
 */
export function editText(document: Document, groups: readonly Hunk[][], path: string, repairs: Rung[]): string {
  const placed = groups.map((hunks) =>
    hunks.map((hunk) =>
      blaming(
        () => hunk.raw,
        () => locate(document, hunk),
      ),
    ),
  )
  const checks = placed.map((placements) => checkOrderAndNumbers(placements, repairs))
  const placements = placed.flat().toSorted((a, b) => a.at - b.at || oldSide(a.hunk).length - oldSide(b.hunk).length)
  if (groups.length > 1 || checks.includes(false))
    for (const placement of placements) refuseChoiceByNumber(document, placement)
  const rewrites: Rewrite[] = []
  for (const placement of placements) {
    const next = blaming(
      () => placement.hunk.raw,
      () => rewrite(document, placement, path),
    )
    const previous = rewrites.at(-1)
    if (previous && (next.at < previous.end || (next.at === previous.at && next.end === previous.end))) {
      throw new Refusal('overlap', `Two edits both cover line ${next.at + 1}. Merge them into one.`, placement.hunk.raw)
    }
    repairs.push(...next.repairs)
    rewrites.push(next)
  }
  const proven = [...new Set(rewrites.flatMap((each) => each.repairs))].filter(
    (rung) => rung === 'indent' || rung === 'tabs',
  )
  for (const placement of proven.length > 0 ? placements : []) {
    blaming(
      () => placement.hunk.raw,
      () => refuseUnprovenIndent(document, placement, proven),
    )
  }
  const patched = placed.flat().filter(({ hunk }) => hunk.format === 'apply-patch')
  if (repairs.length === 0 && !codexAgrees(document, patched)) repairs.push('markers')
  return splice(document, rewrites)
}

/** Counts the repairs, and tells whether every line number turned out right. */
function checkOrderAndNumbers(placements: readonly Placement[], repairs: Rung[]): boolean {
  if (placements.some(({ at }, index) => at < (placements[index - 1]?.at ?? 0))) repairs.push('hunk-order')
  let growth = 0
  let sound = true
  for (const { hunk, at } of placements.toSorted((a, b) => a.at - b.at)) {
    const [removed, added] = [oldSide(hunk).length, newSide(hunk).length]
    if (hunk.range) {
      const oldRight = hunk.range.oldStart === at + Math.sign(removed)
      const newRight = hunk.range.newStart === at + growth + Math.sign(added)
      if (hunk.range.counted && !(oldRight && newRight)) repairs.push('hunk-arithmetic')
      sound &&= oldRight && (newRight || removed > 0)
    }
    growth += added - removed
  }
  return sound
}

/** Refuses a hunk that only its line number places. Another number for this file was wrong, so this one may be too. */
function refuseChoiceByNumber(document: Document, { hunk, at, byNumber }: Placement): void {
  if (!byNumber) return
  const old = oldSide(hunk)
  if (old.length === 0) {
    throw new Refusal(
      'wrong-numbers',
      'A hunk only adds lines, and the line numbers do not add up. Put unchanged lines of the file around them.',
      hunk.raw,
    )
  }
  const matches = document.find(old.map(({ text }) => text))
  const rivals = isExact(document, old, at) ? matches.filter((other) => isExact(document, old, other)) : matches
  if (rivals.length > 1) throw Object.assign(ambiguous(rivals, at), { rawBlock: hunk.raw })
}

function splice(document: Document, rewrites: readonly Rewrite[]): string {
  const parts: string[] = []
  const write = (line: Line): void => {
    parts.push(line.text, line.cr ? '\r\n' : '\n')
  }
  const keep = (from: number, to: number): void => {
    if (to - from > 1) parts.push(document.lines.between(from, to - 1))
    if (to > from) write({ text: document.text(to - 1), cr: document.cr(to - 1) })
  }
  let at = 0
  for (const next of rewrites) {
    keep(at, next.at)
    next.lines.forEach(write)
    at = next.end
  }
  keep(at, document.length)
  if (!endsInNewline(document, rewrites.at(-1))) parts.pop()
  const bom = document.bom && !rewrites.some(({ dropsBom }) => dropsBom)
  return (bom ? BOM : '') + parts.join('')
}

/** A file that had no final newline still has none, unless its last line was only removed: the line before keeps its own. */
function endsInNewline(document: Document, last: Rewrite | undefined): boolean {
  return last?.terminated ?? (document.terminated || (last?.end === document.length && last.endsWithRemoval))
}
