import { Refusal } from '../outcome.js'
import { indentOf, isBlank } from '../parse/section.js'
import type { Document } from './document.js'

/** The lines under an anchor: an indented body, or what follows a heading. */
interface Scope {
  anchor: number
  /** The last line at which a hunk may start and still be under the anchor. */
  last: number
  indented: boolean
}

/**
 * Keeps the matches inside the anchors' bodies. If there are none, an anchor means only "after this line", like git's
 * hunk headings, but a match inside another definition is still dropped. `lead` is the context before the hunk's first
 * change.
 */
export function underAnchors(
  document: Document,
  anchors: readonly string[],
  matches: readonly number[],
  lead: number,
): number[] {
  const scopes = findScopes(document, anchors)
  if (scopes.length === 0) {
    throw new Refusal(
      'no-location',
      `The file has no line "${anchors.join('", then "')}" where "@@" puts it. Copy a line of the file after "@@", or leave "@@" bare.`,
    )
  }
  const inside = insideScopes(document, scopes, matches, lead)
  if (inside.length > 0) return inside
  const after = matches.filter((at) =>
    scopes.some((scope) => at > scope.anchor && !liesElsewhere(document, scope, at + lead)),
  )
  if (after.length > 0) return after
  throw new Refusal(
    'no-location',
    `The old text is not under "@@ ${anchors.at(-1)}". Name a line above the change, in the same function or section.`,
  )
}

/** Only the matches that the anchors surely point at, which may be none. */
export function insideAnchors(
  document: Document,
  anchors: readonly string[],
  matches: readonly number[],
  lead: number,
): number[] {
  return insideScopes(document, findScopes(document, anchors), matches, lead)
}

function insideScopes(
  document: Document,
  scopes: readonly Scope[],
  matches: readonly number[],
  lead: number,
): number[] {
  document.spend(scopes.length * matches.length)
  return matches.filter((at) =>
    scopes.some(
      ({ anchor, last, indented }) => at + lead >= anchor && (indented ? at + Math.max(0, lead - 1) : at) <= last,
    ),
  )
}

function liesElsewhere(document: Document, { anchor, indented }: Scope, at: number): boolean {
  return indented ? depth(document, at) > depth(document, anchor) : headingMark(document.text(anchor)) !== undefined
}

function findScopes(document: Document, anchors: readonly string[]): Scope[] {
  let scopes: Scope[] = [{ anchor: -1, last: document.length, indented: false }]
  for (const anchor of anchors) {
    const outer = scopes
    const lines = linesNamed(document, anchor)
    document.spend(lines.length * outer.length)
    const within = lines.filter((at) =>
      outer.some((scope) => at > scope.anchor && (at <= scope.last || !scope.indented)),
    )
    if (within.length === 0) return []
    scopes = within.map((at) => scopeOf(document, at))
  }
  return scopes
}

/** A whole line, else the start of one: `class Pen` names `class Pen(Tool):`, and not `class Pencil:`. */
function linesNamed(document: Document, anchor: string): number[] {
  const whole = document.find([anchor])
  if (whole.length > 0) return whole
  document.spend(document.length)
  return document.texts(0, document.length).flatMap((line, index) => {
    const text = line.trimStart()
    return text.startsWith(anchor) && /^(?: ?[({:<]| extends | implements )/.test(text.slice(anchor.length))
      ? [index]
      : []
  })
}

function scopeOf(document: Document, anchor: number): Scope {
  const level = depth(document, anchor)
  const mark = headingMark(document.text(anchor))
  let indented = false
  let end = anchor + 1
  for (; end < document.length; end++) {
    const line = document.text(end)
    if (isBlank(line)) continue
    if (mark !== undefined) {
      if (headingMark(line) === mark) break
    } else if (depth(document, end) > level) indented = true
    else if (!/^\{$|^\).*[:{]$/.test(line.trim())) break
  }
  document.spend(end - anchor)
  const closer = /^(?:[}\])]|end\b|<\/)/.test(document.text(end).trim())
  // A plain line has no body, and points only at the line after it.
  return { anchor, last: closer || (!indented && mark === undefined) ? end : end - 1, indented }
}

/** `[` for an INI or TOML section, `#` for a Markdown heading. */
function headingMark(line: string): string | undefined {
  return /^(?:\[(?=.*\]$)|#(?=#* ))/.exec(line)?.[0]
}

function depth(document: Document, index: number): number {
  return indentOf(document.text(index)).length
}
