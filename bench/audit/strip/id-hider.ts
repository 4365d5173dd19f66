import type { Splice } from '../../syntax/index.js'
import { overlapTest, type Tokens } from './tokens.js'

export interface IdHider {
  /** Whether a name, a comment or a string holds an ID in any spelling: `AUTH-001`, `auth_001`, `checkAuth001`. */
  mentions: (text: string) => boolean
  editsIn: (source: string, tokens: Tokens) => Splice[]
}

/** Each spelling of an ID gets a stand-in of its own, so that equal strings stay equal and others stay apart. */
export function idHider(ids: readonly string[]): IdHider {
  const spellings = ids.toSorted((a, b) => b.length - a.length).map((id) => id.replace(/[^A-Za-z0-9]+/g, '[-_. ]?'))
  const anyId = new RegExp(ids.length > 0 ? `(?:${spellings.join('|')})(?!\\d)` : '(?!)', 'gi')
  // `freq1` holds no REQ-1, and `0x001` no X-001.
  const matchesIn = (text: string): RegExpExecArray[] =>
    [...text.matchAll(anyId)].filter(
      ({ index }) => !/^(?:[a-z\d][a-z\d]|[A-Z][A-Z])$/.test(text.charAt(index - 1) + text.charAt(index)),
    )
  const standIns = new Map<string, string>()
  const standInFor = (spelling: string): string => {
    const standIn = standIns.get(spelling) ?? `REF${standIns.size + 1}`
    standIns.set(spelling, standIn)
    return standIn
  }
  return {
    mentions: (text) => matchesIn(text).length > 0,
    editsIn: (source, { strings, uses }) => {
      const [inString, inName] = [overlapTest(strings), overlapTest(uses)]
      return matchesIn(source).flatMap(({ 0: spelling, index: start }) => {
        const span = { start, end: start + spelling.length }
        // Elsewhere, `api.v1` and `page-1` are code that only looks like an ID.
        const isId = ids.includes(spelling) || inString(span) || (/^\w+$/.test(spelling) && inName(span))
        return isId ? [{ ...span, text: standInFor(spelling) }] : []
      })
    },
  }
}
