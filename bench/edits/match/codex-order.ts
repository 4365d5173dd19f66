import { oldSide } from '../parse/section.js'
import type { Document } from './document.js'
import { isExact, type Placement } from './locate.js'

/**
 * Whether codex's `apply_patch` puts these hunks where we do. It reads the file once, from the top: it finds the anchor
 * as a whole line, and then takes the first match after that line.
 */
export function codexAgrees(document: Document, placements: readonly Placement[]): boolean {
  let cursor = 0
  for (const { hunk, at } of placements) {
    const [anchor] = hunk.anchors ?? []
    if (anchor !== undefined) {
      const line = anchorLine(document, hunk.raw.split('\n', 1).join('').slice('@@ '.length), cursor)
      if (line === undefined) return false
      cursor = line + 1
    }
    const old = oldSide(hunk)
    // It appends a hunk that has no old text, which is the only place that we take for one.
    if (old.length === 0) continue
    const copies = hunk.atEnd ? [at] : document.find(old.map(({ text }) => text))
    if (copies.find((place) => place >= cursor && isExact(document, old, place)) !== at) return false
    cursor = at + old.length
    // An empty line after the hunk is context to codex, if the file has one there.
    if (hunk.raw.endsWith('\n') && cursor < document.length && document.text(cursor).trim() === '') cursor++
  }
  return true
}

/** An equal line comes before one that differs in its indent. */
function anchorLine(document: Document, anchor: string, from: number): number | undefined {
  const lines = document.find([anchor]).filter((line) => line >= from)
  return lines.find((line) => document.text(line).trimEnd() === anchor.trimEnd()) ?? lines[0]
}
