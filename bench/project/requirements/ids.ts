import { groupBy } from '../../text/index.js'
import { scopedCitationAt, scopedResolver, type ScopedCitation } from './scoped-ids.js'

/** Stands between an ID and the number of a later requirement under it: `AUTH-001~2`. */
export const REPEAT = '~'

/** A requirement's ID: `AUTH-UI-001`, `AUTH-002b`, `NAV-3.1`, `2FA-001`. */
export const ID = String.raw`\d?[A-Z][A-Z0-9_]{0,30}(?:-(?:[A-Z0-9_]{1,30}|v\d{1,2})){1,8}(?:\.\d{1,4}){0,3}(?:-?[a-z](?![a-z])|(?<=\d)\.[a-z](?![a-z]))?(?![A-Za-z0-9_])`

const NUMBER = String.raw`\d{1,6}[a-z]?(?![\w-])`
const WHOLE_ID = new RegExp(String.raw`[\`*[]{0,2}(${ID})(-\*)?[\`*\]]{0,2}`, 'y')
const WILDCARD = /([A-Z][A-Z0-9]{0,30})(-\*)/y
const RANGE_END = new RegExp(String.raw` {0,3}(?:through|thru|to|\.{2,3}|…|–) {0,3}-?(${ID}|${NUMBER})`, 'y')
const NEXT_NUMBER = new RegExp(String.raw`(?: ?\/ ?-?(${NUMBER})|, ?-?(${NUMBER})(?= ?[,/]|\s*$))`, 'y')
const SEPARATOR = /(?: ?\([^()\n]{0,80}\)(?=,))?(?:[\s,;&+/]|and\b){1,80}/y
const NUMBERED = /^(.*-)(\d+)(\D.*)?$/

/** What a tag cites: one ID, a range of them, or all with a prefix. */
export type Citation = { id: string } | { from: string; to: string } | { prefix: string } | ScopedCitation

/** Reads the list that follows `@spec`, up to the first word that is not part of it. */
export function citationsIn(list: string): Citation[] {
  const citations: Citation[] = []
  let offset = list.length - list.trimStart().length
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset
    const match = pattern.exec(list)
    if (match) offset = pattern.lastIndex
    return match
  }
  let scope: string | null = null
  do {
    const scoped = scopedCitationAt(list, offset, scope)
    if (scoped) {
      citations.push(scoped.citation)
      scope = scoped.citation.scope
      offset = scoped.end
      continue
    }
    const [, id, wildcard] = take(WHOLE_ID) ?? take(WILDCARD) ?? []
    if (id === undefined) break
    citations.push(wildcard ? { prefix: `${id}-` } : { id })
    for (let last = id, more = true; more;) {
      const end = take(RANGE_END)?.[1]
      const next = end ?? take(NEXT_NUMBER)?.slice(1).find(Boolean)
      more = next !== undefined
      if (next === undefined) continue
      const whole = !next.includes('-') ? `${NUMBERED.exec(last)?.[1] ?? ''}${next}` : next
      citations.push(end === undefined ? { id: whole } : { from: last, to: whole })
      last = whole
    }
  } while (take(SEPARATOR))
  return citations
}

/**
 * Returns a function that turns a citation into IDs. A range or a prefix stands for the defined IDs that it spans, and
 * an ID for every requirement under it.
 */
export function citationResolver(defined: readonly string[]): (citation: Citation) => string[] {
  const repeats = groupBy(defined, (id) => id.split(REPEAT, 1)[0])
  const scoped = scopedResolver(defined)
  const local = (id: string): string => id.slice(id.lastIndexOf('/') + 1)
  const plain = plainResolver([...new Set(defined.filter((id) => !id.includes(REPEAT)).map(local))])
  const known = new Set(defined)
  const placed = (id: string): string[] => {
    const found = known.has(id) ? [] : scoped({ scope: null, name: id })
    return found.length > 0 ? found : [id]
  }
  return (citation) => {
    const ids = 'scope' in citation ? scoped(citation) : plain(citation).flatMap(placed)
    return ids.flatMap((id) => repeats.get(id) ?? [id])
  }
}

function plainResolver(defined: readonly string[]): (citation: Exclude<Citation, ScopedCitation>) => string[] {
  const known = new Set(defined)
  const families = new Map<string, { id: string; number: number }[]>()
  for (const id of defined) {
    const { prefix, number } = partsOf(id)
    const family = families.get(prefix) ?? []
    family.push({ id, number })
    families.set(prefix, family)
  }
  const between = (from: string, to: string): string[] => {
    const [low, high] = [partsOf(from), partsOf(to)]
    const family = low.prefix === high.prefix ? (families.get(low.prefix) ?? []) : []
    const inside = family.filter(({ number }) => number >= low.number && number <= high.number)
    // Across two prefixes, the order of the spec file says what lies between.
    const written = known.has(from) && low.prefix !== high.prefix
    const span = written ? defined.slice(defined.indexOf(from), defined.indexOf(to) + 1) : inside.map(({ id }) => id)
    return [from, ...span, to]
  }
  return (citation) => {
    if ('prefix' in citation) return defined.filter((id) => id.startsWith(citation.prefix))
    if ('from' in citation) return between(citation.from, citation.to)
    if (known.has(citation.id)) return [citation.id]
    const [, prefix, from, to] = /^(.*-)(\d+)-(\d+)$/.exec(citation.id) ?? []
    if (known.has(`${prefix}${from}`)) return between(`${prefix}${from}`, `${prefix}${to}`)
    // An unknown word without a digit, such as READ-ONLY or SPEC-ID, is prose and not an ID.
    return /\d/.test(citation.id) ? [citation.id] : []
  }
}

function partsOf(id: string): { prefix: string; number: number } {
  const [, prefix = id, number] = NUMBERED.exec(id) ?? []
  return { prefix, number: Number(number) }
}
