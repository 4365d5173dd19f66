import { withoutNumber } from './boilerplate.js'
import { splitLabel } from './label.js'
import { STRUCK, type ProseUnit } from './prose-unit.js'

const GONE = 'removed|withdrawn|retired|obsolete|deprecated|superseded|rejected|dropped|cancell?ed'
const OUTSIDE = String.raw`(?:explicitly )?(?:out[ -]of[ -]scope|not in scope|non[ -]?goals?|won['’]t (?:have|do))|fuera de(?:l)? alcance|fora d[eo] escopo|hors périmètre|スコープ外|対象外|非目标|范围外|不在范围内`
const UNDECIDED =
  '(?:open|outstanding|unresolved) (?:questions?|issues)|clarifications|(?:items |points |questions )?(?:requiring|needing|needs|for) clarification'
const WHY = '(?:design )?rationale|why this priority|alternatives considered|(?:considered|rejected) alternatives'
const LATER = 'future (?:work|considerations|enhancements|improvements|scope)'
/** What spec-kit's template tells the author. */
const TEMPLATE = 'execution (?:flow|status)|quick guidelines|review (?:&|and) acceptance checklist'
const TOPIC = `${OUTSIDE}|${UNDECIDED}|${WHY}|${LATER}`
const EXCLUDED_TITLE = new RegExp(
  String.raw`^[^\p{L}]{0,4}(?:(?:${TOPIC}|${TEMPLATE})(?: (?:for|in) .{1,40}| items| features| requirements| ?(?:/|&|and) (?:${TOPIC}|risks|decisions|future.{0,20}))?|(?:${GONE}|renamed) (?:requirements?|features|specs)|removed|retired|withdrawn) ?(?:[(（].{0,80}[)）])?:?$`,
  'iu',
)
/** `(removed in v2)`, `[DEPRECATED]`; but not `(removed items stay in the bin)`. */
const MARK = String.raw`[[(](?:${GONE}|${OUTSIDE})(?:(?: (?:in|on|by|since|for|as of) |[:,] | [—–-] )[^()[\]]{0,80})?[\])]`
const MARKED_TITLE = new RegExp(`${MARK}$|^${MARK}`, 'i')
const MARKED_LINE = new RegExp(String.raw`^(?:\S{1,30} ){0,3}?${MARK}(?::| (?=\p{Lu})|$)|(?<=[.。] ?)${MARK}\.?$`, 'iu')
const MARK_OPENS = new RegExp(String.raw`^(?:${MARK}|(?:${GONE})(?::| [—–-] ))`, 'i')
// "Reason: MUST be UTF-8" defines a field.
const NOTE = new RegExp(
  String.raw`(?<=^|\n|[.!?] |。)[(（]?(?:${TOPIC}|independent test|(?:reason|why|justification)(?!: ?(?:must|shall|should|may) )) ?[:：]`,
  'iu',
)
const NEXT_FIELD = /\n(?=\p{Lu}[\p{L}\d -]{1,30}[:：])/u

/** Whether a section, or one above it, holds what the spec does not demand: removed, out of scope, open, or a reason. */
export function isExcluded(headings: readonly string[]): boolean {
  return headings.some((heading) => {
    const title = withoutNumber(heading)
    return title === STRUCK || EXCLUDED_TITLE.test(title) || MARKED_TITLE.test(title)
  })
}

/** Drops retired lines and notes such as "Rationale: …", each with the list under it. */
export function withoutWithdrawn(units: readonly ProseUnit[]): ProseUnit[] {
  let dropped: ProseUnit | undefined
  return units.flatMap((unit) => {
    if (unit.role === 'heading') dropped = undefined
    if (unit.role === 'heading') return [unit]
    if (dropped?.headings === unit.headings && unit.depth > dropped.depth) return []
    const kept = isRetired(unit) ? '' : withoutNotes(unit.text)
    // A paragraph takes the list after it along only if it introduces that list.
    const takesList = unit.role === 'item' ? kept.trim() === '' : kept !== unit.text && /[:：]$/.test(unit.text)
    dropped = takesList || (unit.role === 'paragraph' && EXCLUDED_TITLE.test(unit.text)) ? unit : undefined
    return kept.trim() === '' ? [] : [{ ...unit, text: kept }]
  })
}

function isRetired({ text, row }: ProseUnit): boolean {
  if (text === STRUCK || row === STRUCK) return true
  const { label, rest } = splitLabel(text)
  return MARKED_LINE.test(text) || (label !== undefined && (MARK_OPENS.test(rest) || MARKED_LINE.test(rest)))
}

/** A note runs to the next field of its paragraph. Its line breaks stay, so that later lines keep their numbers. */
function withoutNotes(text: string): string {
  let kept = ''
  let rest = text
  for (let note = NOTE.exec(rest); note; note = NOTE.exec(rest)) {
    const tail = rest.slice(note.index)
    const length = NEXT_FIELD.exec(tail)?.index ?? tail.length
    kept += rest.slice(0, note.index) + tail.slice(0, length).replace(/[^\n]+/g, '')
    rest = tail.slice(length)
  }
  return kept === '' ? rest : (kept + rest).trimEnd()
}
