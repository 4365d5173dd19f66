import { Refusal, type Rung } from '../outcome.js'
import {
  parseAnchor,
  parseRanges,
  rangeOf,
  readAddedText,
  readHunkLines,
  requireChange,
  type HunkHeader,
} from './hunk-body.js'
import { cutOff, type Passage, type Reading } from './passage.js'
import { isBlank, type Hunk, type Operation } from './section.js'
import { findExtent, startsFile } from './udiff-extent.js'
import { readFileHeader, type FileHeader } from './udiff-header.js'

interface WrittenHunk {
  /** The `@@` line, or nothing when the reply left it out. */
  heading: string
  ranges: HunkHeader | undefined
  counted: boolean
  body: string[]
  raw: string
  end: number
}

/** Reads one file's part of a unified diff. */
export function readFileDiff(passage: Passage): Reading {
  const header = readFileHeader(passage, passage.start)
  const written = cutIntoHunks(passage, header)
  const next = written.at(-1)?.end ?? header.next
  if (
    written.length === 0 &&
    next === passage.length &&
    (passage.fence || !passage.reply.terminated || header.needsHunks)
  ) {
    throw cutOff('it ends in the header of a diff')
  }
  const onlyContext = written.at(-1)?.body.every((line) => !/^[-+]/.test(line))
  if (onlyContext && next === passage.length) throw cutOff('its last hunk has no changed line')
  const repairs = passage.repairs()
  for (const { counted } of written) if (!counted) repairs.push('hunk-arithmetic')
  const operation = readOperation(passage, header, written, repairs)
  const raw = passage.raw(passage.start, next)
  return { sections: [{ ...operation, format: 'udiff', name: header.name, raw, repairs }], next }
}

function cutIntoHunks(passage: Passage, header: FileHeader): WrittenHunk[] {
  const hunks: WrittenHunk[] = []
  for (let at = header.next; ;) {
    const start = passage.find(at, (line) => !isBlank(line))
    const headed = passage.line(start).startsWith('@@')
    const headless = hunks.length === 0 && start === at && !startsFile(passage, at) && /^[-+ ]/.test(passage.line(at))
    if (!headed && !headless) return hunks
    const heading = headed ? passage.line(start) : ''
    const ranges = parseRanges(heading)
    const from = headed ? start + 1 : start
    const { end, counted } = findExtent(passage, from, ranges, header.git)
    const body = passage.body(from, end)
    if (!counted && body.some((line) => line.startsWith('+++ b/'))) {
      throw new Refusal('malformed', 'A "+++" line has no "---" line above it. Give each file both header lines.')
    }
    hunks.push({ heading, ranges, counted, body, raw: passage.raw(start, end), end })
    if (end === at) return hunks
    at = end
  }
}

function readOperation(passage: Passage, header: FileHeader, written: WrittenHunk[], repairs: Rung[]): Operation {
  if (header.action === 'create') {
    if (written.length > 1 || (written.length === 0 && !header.git)) {
      throw new Refusal('malformed', 'A new file takes exactly one hunk, with a "+" before each line.')
    }
    return { kind: 'create', text: readAddedText(written[0]?.body ?? [], repairs), executable: header.executable }
  }
  const hunks = written.map((hunk) => readHunk(passage, hunk, repairs))
  if (header.action === 'delete') return { kind: 'delete', hunks }
  if (header.moveTo) return { kind: 'update', hunks, moveTo: header.moveTo }
  requireChange(hunks)
  return { kind: 'update', hunks }
}

function readHunk(passage: Passage, { heading, ranges, counted, body, raw, end }: WrittenHunk, repairs: Rung[]): Hunk {
  const anchor = ranges ? undefined : parseAnchor(heading)
  const hunk: Hunk = { format: 'udiff', raw, converted: passage.converted, ...readHunkLines(body, counted, repairs) }
  if (hunk.lines.length === 0)
    throw new Refusal('malformed', 'A hunk has no lines. Complete it or drop its "@@" line.', raw)
  if (ranges) hunk.range = rangeOf(ranges, counted)
  if (anchor !== undefined) hunk.anchors = [anchor]
  if (!counted && passage.fence && passage.closesAt(end)) hunk.endedBy = passage.fence.mark
  return hunk
}
