import { InputError } from '../../../files/index.js'
import type { Definition, Status } from '../definition.js'
import { Outline } from '../prose/prose-unit.js'
import { isExcluded } from '../prose/withdrawn.js'
import { isField, isNote, withoutNotes } from './notes.js'
import { DEMAND, readSpecLine, type SpecLine } from './spec-line.js'

interface Item extends SpecLine {
  indent: number
  heading: boolean
  retired: boolean
  startLine: number
  endLine: number
  /** The opening paragraph, then each sub-item. */
  parts: string[]
}

const STATUSES: Record<string, Status> = { x: 'done', '✅': 'done', '✓': 'done', '✔': 'done', '': 'gap', d: 'deferred' }
const LONGEST_REQUIREMENT = 20_000
/** The ID is struck through, or all that follows it. */
const RETIRED =
  /^[^A-Z~]{0,16}(?:\[.\] )?[*`]{0,2}~~(?!.*~~\W{1,6}[A-Z]+-[A-Z\d]+\b.*\bshall\b)|^.{0,60}?\d[a-z]?[*`]{0,2}:?\*{0,2} (?:[—–-] )?~~(?!.*~~.*\b(?:shall|must)\b)/
const SUB_ITEM = /^(?:[-*+]|\d{1,4}[.)]) /
const BLOCK_START = /^(?:#{1,6} |-{3}|\*{3}|[|>]|\*\*[^*]{1,60}(?:\*\*:|:\*\*))/

/** The requirements that a spec file defines, in its order. */
export function definitionsIn(markdown: string, file: string): Definition[] {
  const items = itemsIn(proseLines(markdown))
  const usesMarkers = items.some(({ marker }) => marker !== null)
  return items.flatMap((item) => {
    const { ids, marker, parts, startLine, endLine } = item
    const verbatim = parts.join('\n').trim()
    if (verbatim.length > LONGEST_REQUIREMENT) {
      throw new InputError(`${file}:${startLine}: ${ids[0]} is over ${LONGEST_REQUIREMENT} characters long. Split it.`)
    }
    // Among marked requirements, an unmarked line that opens with an ID is mostly a remark about one.
    if (verbatim === '' || (marker === null && usesMarkers && !DEMAND.test(verbatim))) return []
    if (item.retired) return []
    const status = marker === null ? 'other' : (STATUSES[marker.trim().toLowerCase()] ?? 'other')
    const text = statementOf(parts)
    return ids.map((id) => ({ id, status, marker, text, verbatim, spec: { file, startLine, endLine } }))
  })
}

/** The lines that look like requirements, but that no definition takes in. */
export function unreadLines(markdown: string, definitions: readonly Definition[]): number[] {
  const lines = proseLines(markdown)
  const withdrawn = withdrawnLines(lines)
  for (const { spec } of definitions) lines.fill('', spec.startLine - 1, spec.endLine)
  return lines.flatMap((line, index) => {
    const looksLikeOne = /^.{0,20}\[.\\?\]/.test(line) && /\bshall\b/i.test(line)
    return looksLikeOne && !RETIRED.test(line.trim()) && !withdrawn[index] ? [index + 1] : []
  })
}

/** Returns a test for table rows that demand nothing. One may only list a requirement that is worded elsewhere. */
export function overviewTest(markdown: string): (definition: Definition) => boolean {
  const lines = markdown.split('\n')
  return ({ spec, verbatim }) => /^\s*\|/.test(lines[spec.startLine - 1] ?? '') && !DEMAND.test(verbatim)
}

function statementOf(parts: string[]): string {
  const [lead = '', ...rest] = parts.filter((part) => part !== '')
  const stated = rest.filter((part) => !isNote(part) || (lead.endsWith(':') && isField(part)))
  return [lead, ...stated].map(withoutNotes).join('\n')
}

/** The lines of a Markdown file, with fenced code and whole-line comments blanked. */
export function proseLines(markdown: string): string[] {
  let closer: string | undefined
  return markdown.split('\n').map((line) => {
    const text = line.trim()
    if (closer !== undefined) {
      if (closer === '-->' ? text.includes(closer) : text.startsWith(closer)) closer = undefined
      return ''
    }
    closer =
      /^(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1] ?? (text.startsWith('<!--') && !text.includes('-->') ? '-->' : undefined)
    return closer === undefined ? line.replaceAll('\t', '    ').replaceAll('\u00a0', ' ') : ''
  })
}

function itemsIn(lines: string[]): Item[] {
  const items: Item[] = []
  const withdrawn = withdrawnLines(lines)
  let open: Item | undefined
  lines.forEach((line, index) => {
    const text = line.trim().replace(/ {2,}/g, ' ')
    if (text === '') return
    const indent = line.length - line.trimStart().length
    const adjoins = open?.endLine === index
    // A wrapped sentence may well break before the ID of another requirement.
    const wrapped = adjoins && indent > (open?.indent ?? 0) && !SUB_ITEM.test(text)
    const start = wrapped ? null : readSpecLine(text)
    if (start && !(start.marker === null && open && indent > open.indent && !/\bshall\b/i.test(text))) {
      const heading = text.startsWith('#')
      open = {
        ...start,
        indent,
        heading,
        retired: RETIRED.test(text) || withdrawn[index] === true,
        startLine: index + 1,
        endLine: index + 1,
        parts: [start.text],
      }
      items.push(open)
    } else if (open && continues(open, text, indent, adjoins)) {
      const sameParagraph = adjoins && !SUB_ITEM.test(text) && !(isNote(text) && /^[*_>A-Z]/.test(text))
      open.parts.push(sameParagraph ? joined(open.parts.pop(), text) : text)
      open.endLine = index + 1
    } else open = undefined
  })
  return items
}

/** For each line, whether it stands under a heading such as "Removed" or "Out of scope". */
function withdrawnLines(lines: readonly string[]): boolean[] {
  const outline = new Outline()
  let excluded = false
  return lines.map((line) => {
    const [, marks, title = ''] = /^(#{1,6}) +(.*)/.exec(line) ?? []
    if (marks === undefined) return excluded
    outline.enter(marks.length, title.replaceAll('*', '').trim())
    excluded = isExcluded(outline.headings)
    return excluded
  })
}

function joined(paragraph: string | undefined, line: string): string {
  return paragraph ? `${paragraph} ${line}` : line
}

function continues(item: Item, text: string, indent: number, adjoins: boolean): boolean {
  if (item.heading) return !/^(?:#|---)/.test(text)
  return (
    indent > item.indent + (SUB_ITEM.test(text) ? 1 : 0) || (adjoins && !SUB_ITEM.test(text) && !BLOCK_START.test(text))
  )
}
