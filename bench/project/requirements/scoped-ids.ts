import { groupBy } from '../../text/index.js'

/** An ID that opens with its spec's name, `login/1.2`, or a name that needs one: `1.2`, `US1`, `token-expiry`. */
export interface ScopedCitation {
  scope: string | null
  name: string
  /** The end of a range. */
  to?: string
}

const WORD = String.raw`[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_-]|\.(?=[\p{L}\p{N}])){0,200}`
const CODE = String.raw`(?:\d+(?:\.\d+)*[a-z]?|US\d+[a-z]?|[A-Z][A-Z_-]{0,30}\d+[a-z]?)(?:~\d+)?`
const ENDS = String.raw`(?![\p{L}\p{N}_/]|[.-][\p{L}\p{N}])`
const RANGE = String.raw`(?<from>${CODE})(?: {0,3}(?:through|thru|to|\.{2,3}|…|–) {0,3}|-)(?<to>${CODE})${ENDS}`
const SCOPE = new RegExp(String.raw`[\x60[]?((?:${WORD}/){1,6})`, 'uy')
const AFTER_SCOPE = new RegExp(String.raw`(?:${RANGE}|(?<name>\*(?!/)|${WORD}(?:~\d+)?))[\x60\]]?`, 'uy')
/** With no scope before it, a name has to look unlike prose. */
const ALONE = String.raw`\d+(?:\.\d+)+(?:~\d+)?|(?:US|FR|NFR|AC|REQ|R)\d+[a-z]?|\p{Ll}[\p{Ll}\p{N}]*(?:-[\p{Ll}\p{N}]+)+`
const FIRST = new RegExp(String.raw`(?:(?=\d+\.\d)${RANGE}|(?<name>${ALONE})${ENDS})`, 'uy')
const LATER = new RegExp(String.raw`(?:${RANGE}|(?<name>(?!\d+\b(?!\.\d))${CODE}|${ALONE})${ENDS})`, 'uy')

/** Reads one such citation at `offset`. In `login/1.1, 1.2`, the second takes the `inherited` scope of the first. */
export function scopedCitationAt(
  list: string,
  offset: number,
  inherited: string | null,
): { citation: ScopedCitation; end: number } | null {
  SCOPE.lastIndex = offset
  const written = SCOPE.exec(list)?.[1]?.slice(0, -1)
  // `AUTH-001/002` is a list of two IDs.
  if (
    written !== undefined &&
    /^[^/]*[A-Z].*-\d+[a-z]?(?:\/|$)/.test(written) &&
    /^(?:\d+[a-z]?\b(?!\.\d)|[A-Z\d-]+-\d)/.test(list.slice(SCOPE.lastIndex)) &&
    !/\p{Ll}{2}/u.test(written)
  )
    return null
  const pattern = written !== undefined ? AFTER_SCOPE : inherited === null ? FIRST : LATER
  pattern.lastIndex = written === undefined ? offset : SCOPE.lastIndex
  const { from, to, name = from } = pattern.exec(list)?.groups ?? {}
  if (name === undefined) return null
  return { citation: { scope: written ?? inherited, name, ...(to && { to }) }, end: pattern.lastIndex }
}

/** Returns a function that gives the defined IDs that such a citation stands for, in any letter case. */
export function scopedResolver(defined: readonly string[]): (citation: ScopedCitation) => string[] {
  const entries = defined.map((id) => {
    const cut = id.lastIndexOf('/')
    return { id, scope: id.slice(0, Math.max(cut, 0)).toLowerCase(), name: id.slice(cut + 1).toLowerCase() }
  })
  const byScope = groupBy(entries, ({ scope }) => scope)
  const byName = groupBy(entries, ({ name }) => name)
  const hasScopes = entries.some(({ scope }) => scope !== '')
  return ({ scope, name, to }) => {
    const wanted = name.toLowerCase()
    const named = byName.get(wanted) ?? []
    // A bare name counts where only one spec has it. Where several do, it stays undefined, and is reported.
    if (scope === null && named.length !== 1)
      return named.length > 1 || (hasScopes && /^[A-Z]/.test(name)) ? [name] : []
    const own = byScope.get(scope?.toLowerCase() ?? named[0]?.scope ?? '')
    // A path in prose is no citation, but a misspelt feature is.
    if (!own) return hasScopes && /^[\dA-Z][\w.-]*\d$/.test(name) ? [`${scope}/${name}`] : []
    if (name === '*') return own.map(({ id }) => id)
    const start = own.findIndex((entry) => entry.name === wanted)
    const last = to !== undefined && /^\d+$/.test(to) ? wanted.replace(/\d+$/, to) : (to?.toLowerCase() ?? wanted)
    const end = own.findIndex((entry) => entry.name === last)
    const found =
      start < 0
        ? own.filter((entry) => entry.name.startsWith(`${wanted}.`))
        : own.slice(start, Math.max(start, end) + 1)
    const unknown = found.length === 0 ? name : start >= 0 && end < 0 ? to : undefined
    return [
      ...found.map(({ id }) => id),
      ...(unknown === undefined ? [] : [scope === null ? unknown : `${scope}/${unknown}`]),
    ]
  }
}
