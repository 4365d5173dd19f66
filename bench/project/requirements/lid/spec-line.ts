import { ID } from '../ids.js'

export interface SpecLine {
  /** Two when one item defines both, as in `**A-008** & **A-009**`. */
  ids: string[]
  /** What stands between the square brackets; null without any. */
  marker: string | null
  text: string
}

/** The words that make a sentence a requirement. */
export const DEMAND: RegExp = /\b(?:shall|must)\b/i

const LEAD = /^(?:[-*+] +|\d{1,4}[.)] +|#{1,6} +)?/
const MARKER = /^(?:[`*]{0,2}\\?\[([^[\]\\]{0,12})\\?\](?!\()(?:`|\*\*(?= ))?|(\p{Extended_Pictographic}|✓)\uFE0F?) */u
const ORNAMENT = /^(?:<a [^<>]{1,80}>(?:<\/a>)? ?|@spec )/
const ID_IN_BRACKETS = new RegExp(
  String.raw`^[*\`]{0,2}[A-Z][\w.]{1,12}[*\`]{0,2} \([*\`]{0,2}(${ID})[*\`]{0,2}\)[*\`]{0,2}`,
)
const DRESS = '[*_`~[]{0,4}'
const FIRST_ID = new RegExp(String.raw`^${DRESS}(${ID})`)
const MORE_ID = new RegExp(String.raw`^[*\`]{0,3} ?(?:&|and|,) ${DRESS}(${ID})`)
const ALIAS_FIRST = new RegExp(
  String.raw`^${DRESS}(?:\([^()]{1,40}\)|\[[^[\]]{1,40}\]|[A-Z][A-Za-z]{0,7}[-.]?\d[\w.]{0,8}|(?<=[*\`])[a-z][\w-]{1,40}(?=[*\`]))[*\`]{0,3} (?:[/·|=→—–-] )?(?=${DRESS}${ID})`,
)
const CLOSING = /^(?:\]\([^()\s]{0,200}\))?[*_`~\]]{0,4}/
const ALIAS_LAST = new RegExp(
  String.raw`^(?: ?[*_\`]{0,2}(?:\((?:[^()]|\([^()]{0,80}\)){1,160}\)|\[[^[\]]{1,40}\])[*_\`]{0,2}| ?[/=] ?${DRESS}[A-Z][\w.-]{1,40}[*\`]{0,3}){1,3}(?= ?(?::|[—–-] |[—–]))`,
)
const SEPARATOR = /^ ?(?::|[—–]|--?(?= )|\.(?= ))(?:\*\*(?= ))? */

/** Reads a list item, a paragraph, a heading or a table row that opens with a requirement's ID. */
export function readSpecLine(line: string): SpecLine | null {
  const item = line.startsWith('|') ? rowAsItem(line) : line.replace(LEAD, '')
  const marked = FIRST_ID.test(item) ? null : MARKER.exec(item)
  const unmarked = item.slice(marked?.[0].length ?? 0).replace(ORNAMENT, '')
  const named = (marked ? unmarked.replace(ID_IN_BRACKETS, '$1') : unmarked).replace(ALIAS_FIRST, (alias) =>
    isIdFirst(alias) ? alias : '',
  )
  const [first, id] = FIRST_ID.exec(named) ?? []
  if (first === undefined || id === undefined) return null
  const ids = [id]
  let rest = named.slice(first.length)
  for (let more = MORE_ID.exec(rest); more?.[1]; more = MORE_ID.exec(rest)) {
    ids.push(more[1])
    rest = rest.slice(more[0].length)
  }
  rest = rest.replace(CLOSING, '')
  const lateMarker = marked ? null : /^ `?\[(.)\]`?/.exec(rest)
  rest = rest.slice(lateMarker?.[0].length ?? 0).replace(ALIAS_LAST, '')
  const marker = marked?.[1] ?? marked?.[2] ?? lateMarker?.[1] ?? null
  const setOff = SEPARATOR.test(rest) || rest === '' || first.startsWith('**')
  if (marker === null && !(setOff && /\d/.test(id))) return null
  if (!setOff && !/\d/.test(id)) return null
  return { ids, marker, text: withoutStrayBold(rest.replace(SEPARATOR, '').trim()) }
}

/** `AUTH-001 — UTF-8 names…` opens with its ID, though that looks like the alias in `R-1 — AUTH-UI-001`. */
function isIdFirst(alias: string): boolean {
  return /[A-Z]{2}-\d{3}/.test(alias) && !/[([/→]/.test(alias)
}

/** A title inside the ID's bold, as in `**A-001: Title** text`, leaves a closing mark behind. */
function withoutStrayBold(text: string): string {
  return text.split('**').length % 2 === 0 && !text.includes('`') ? text.replace('**', '') : text
}

function rowAsItem(row: string): string {
  const cells = row.split(/(?<!\\)\|/).map((cell) => cell.trim())
  const id = cells.find((cell) => FIRST_ID.test(cell))
  const marker = cells.find((cell) => /^`?\[.\]`?$/.test(cell)) ?? ''
  // With a marker, a row needs no "shall"; its text is then the longest cell.
  const [longest] = marker === '' ? [] : cells.toSorted((a, b) => b.length - a.length)
  const text = cells.find((cell) => DEMAND.test(cell)) ?? longest
  return id && text && id !== text ? `${marker} ${id}: ${text}`.trim() : ''
}
