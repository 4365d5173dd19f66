import { blaming, Refusal, type Rung } from '../outcome.js'
import { isCodexForm } from './codex-form.js'
import { isBare, parseAnchor, parseRanges, rangeOf, readAddedText, readHunkLines, requireChange } from './hunk-body.js'
import { cutOff, type Passage, type Reading } from './passage.js'
import { statedName } from './path-name.js'
import { isBlank, type Hunk, type Operation, type Section } from './section.js'
import { isPlainlyNamePair } from './udiff-header.js'

export const BEGIN = '*** Begin Patch'
export const END = '*** End Patch'

const KEYWORDS = [
  'Begin Patch',
  'End Patch',
  'End of File',
  'Add File:',
  'Update File:',
  'Delete File:',
  'Move to:',
] as const
const DIRECTIVE =
  /^\*{2,4} {0,3}(?:(begin patch|end patch|end of file)[ *]{0,9}$|((?:add|update|delete) file|move to) ?:(.*))/i

interface Directive {
  keyword: (typeof KEYWORDS)[number]
  path: string
  canonical: boolean
}

export function parseDirective(line: string): Directive | undefined {
  const [, bare, labelled, rest = ''] = DIRECTIVE.exec(line.trimEnd()) ?? []
  const word = (bare ?? (labelled && `${labelled}:`))?.toLowerCase()
  const keyword = KEYWORDS.find((known) => known.toLowerCase() === word)
  const path = rest.replace(/ \*{3}$/, '').trim()
  return keyword && { keyword, path, canonical: line === `*** ${keyword}${path && ` ${path}`}` }
}

function namesFile(line: string): boolean {
  return parseDirective(line)?.keyword.endsWith('File:') ?? false
}

export function opensEnvelope(line: string): boolean {
  return parseDirective(line)?.keyword === 'Begin Patch' || namesFile(line)
}

export function readEnvelope(passage: Passage): Reading {
  const first = namesFile(passage.line(passage.start)) ? passage.start : passage.start + 1
  const end = passage.find(
    first,
    (line, index) => passage.closesAt(index) || !!parseDirective(line)?.keyword.endsWith('Patch'),
  )
  const closed = parseDirective(passage.line(end))?.keyword === 'End Patch'
  if (!closed && (!passage.closesAt(end) || passage.line(end - 1).includes(END)))
    throw cutOff(`a patch has no "${END}" line`)
  const sections: Section[] = []
  let at = passage.find(first, (line) => !isBlank(line))
  if (!namesFile(passage.line(at))) {
    throw new Refusal(
      'no-path',
      `A patch names no file. After "${BEGIN}", write "*** Update File: PATH", "*** Add File: PATH" or "*** Delete File: PATH".`,
    )
  }
  while (at < end) {
    const [from, to] = [at, passage.find(at + 1, (line, index) => index === end || namesFile(line))]
    sections.push(
      blaming(
        () => passage.raw(from, to),
        () => readSection(passage, from, to),
      ),
    )
    at = to
  }
  if (passage.line(passage.start) !== BEGIN || isBlank(passage.line(first)) || passage.line(end) !== END)
    sections[0]?.repairs.push('markers')
  return { sections, next: closed ? end + 1 : end }
}

function readSection(passage: Passage, from: number, to: number): Section {
  const lines = passage.body(from, to)
  const repairs = passage.repairs()
  if (lines.some((line) => parseDirective(line)?.canonical === false)) repairs.push('markers')
  const [heading = '', ...body] = lines
  const { keyword, path = '' } = parseDirective(heading) ?? {}
  const endedBy = passage.closesAt(to) ? passage.fence?.mark : undefined
  const read = (written: string[]): Hunk[] =>
    cutIntoHunks(written, repairs).map((hunk) => ({
      ...hunk,
      converted: passage.converted,
      ...(endedBy && { endedBy }),
    }))
  const operation =
    keyword === 'Add File:'
      ? readAddition(body, repairs)
      : keyword === 'Delete File:'
        ? readDeletion(read(body))
        : readUpdate(body, read)
  if (
    repairs.length === 0 &&
    !isCodexForm(
      keyword,
      body.map((line) => line.replace(/\r$/, '')),
    )
  )
    repairs.push('markers')
  return { ...operation, format: 'apply-patch', name: statedName(path), raw: passage.raw(from, to), repairs }
}

function readAddition(body: readonly string[], repairs: Rung[]): Operation {
  const headed = body[0]?.startsWith('@@') ?? false
  if (headed) repairs.push('markers')
  const lines = body.slice(
    Number(headed),
    parseDirective(body.at(-1) ?? '')?.keyword === 'End of File' ? -1 : undefined,
  )
  return { kind: 'create', text: readAddedText(lines, repairs) }
}

function readDeletion(hunks: Hunk[]): Operation {
  return hunks.length === 0 ? { kind: 'delete' } : { kind: 'delete', hunks }
}

function readUpdate(body: string[], read: (written: string[]) => Hunk[]): Operation {
  const move = parseDirective(body[0] ?? '')
  if (move?.keyword === 'Move to:') return { kind: 'update', hunks: read(body.slice(1)), moveTo: statedName(move.path) }
  const hunks = read(body)
  requireChange(hunks)
  return { kind: 'update', hunks }
}

/** Several `@@` lines in a row narrow the place of one hunk. */
function cutIntoHunks(written: readonly string[], repairs: Rung[]): Hunk[] {
  const withNames = isPlainlyNamePair(written[0] ?? '', written[1] ?? '')
  if (withNames) repairs.push('markers')
  const groups: { headings: string[]; body: string[] }[] = []
  for (const line of written.slice(withNames ? 2 : 0)) {
    const heading = line.startsWith('@@')
    let group = groups.at(-1)
    if (!group && isBare(line)) continue
    if (!group || (heading && group.body.length > 0)) groups.push((group = { headings: [], body: [] }))
    ;(heading ? group.headings : group.body).push(line)
  }
  return groups.flatMap(({ headings, body }) => {
    if (!body.every(isBare)) return [readHunk(headings, body, repairs)]
    repairs.push('markers')
    return []
  })
}

function readHunk(headings: readonly string[], body: readonly string[], repairs: Rung[]): Hunk {
  const last = body.findLastIndex((line) => !isBare(line))
  const atEnd = parseDirective(body[last] ?? '')?.keyword === 'End of File'
  const ranges = parseRanges(headings.at(-1) ?? '')
  if (headings.some((line) => line.trim() !== '@@' && parseAnchor(line) === undefined)) repairs.push('hunk-arithmetic')
  return {
    format: 'apply-patch',
    raw: [...headings, ...body].join('\n'),
    anchors: headings.flatMap((line) => parseAnchor(line) ?? []),
    atEnd,
    ...(ranges && { range: rangeOf(ranges, false) }),
    ...readHunkLines(atEnd ? body.slice(0, last) : body, false, repairs),
  }
}
