import { Refusal, type Rung } from '../outcome.js'
import { openFence } from './fence.js'
import { cutOff, type Passage, type Reading } from './passage.js'
import { indentOf, isBlank, type ReplaceBlock, type PathName } from './section.js'

export const OPENER = '<<<<<<< SEARCH'
export const DIVIDER = '======='
export const CLOSER = '>>>>>>> REPLACE'

/** Three dashes also start a diff header and a comment, so they count only before capitals. */
export function opensBlock(line: string): boolean {
  const text = line.trim()
  return /^(?:<{3,}|-{3,}) {0,3}(?:SEARCH|ORIGINAL):? ?>?$/i.test(text) && !/^--- ?\w+[a-z]/.test(text)
}

export function closesBlock(line: string): boolean {
  return /^(?:>{3,}|\+{3,}) {0,3}(?:REPLACE|UPDATED):?$/i.test(line.trim())
}

function isDivider(line: string): boolean {
  return /^={3,}$/.test(line.trim())
}

export function readBlock(passage: Passage, name: PathName): Reading {
  const { start } = passage
  const opener = passage.line(start)
  const { end, closed, dividers } = findExtent(passage)
  const body = passage.body(start + 1, end)
  const next = closed ? end + 1 : end
  if (closed) refuseMisplacedCloser(passage, end)
  const repairs: Rung[] = passage.repairs()
  const block: ReplaceBlock = {
    kind: 'block',
    body,
    dividers: rankDividers(
      dividers.map((index) => index - start - 1),
      body,
      opener,
    ),
    converted: passage.converted,
    ...(!closed && passage.fence && { endedBy: passage.fence.mark }),
  }
  if (indentOf(opener) !== '' && block.dividers[0]?.at === 0) {
    throw new Refusal(
      'malformed',
      'The markers are indented, so the indent of the new file is unclear. Start them at the left margin.',
    )
  }
  const [divider, ...others] = block.dividers.filter(({ likely }) => likely).map(({ at }) => body[at])
  if (opener !== OPENER || passage.line(end) !== CLOSER || divider !== DIVIDER || others.length > 0)
    repairs.push('markers')
  return { sections: [{ ...block, format: 'search-replace', name, raw: passage.raw(start, next), repairs }], next }
}

/**
 * A closing marker must come right before the closing fence or the next block. If it comes later, the fence would
 * become new text. If it comes earlier, the end of the new text would be lost.
 */
function refuseMisplacedCloser(passage: Passage, closer: number): void {
  if (!passage.fence || passage.closesAt(closer + 1)) return
  const fences = passage.body(passage.start, closer).filter((line) => openFence(line) !== undefined)
  const late = passage.closesAt(closer - 1) && (passage.fence.kind === 'tag' || fences.length % 2 === 1)
  const following = passage.find(closer + 1, (line, index) => opensBlock(line) || passage.closesAt(index))
  const early = !isBlank(passage.line(closer + 1)) && passage.closesAt(following)
  if (late || early) throw unclearEnd()
}

interface Extent {
  end: number
  /** A closing marker stands at `end`; otherwise the fence does. */
  closed: boolean
  dividers: number[]
}

/** Finds the block's end. A whole block inside it is content, as in a page that documents the format. */
function findExtent(passage: Passage): Extent {
  const dividers: number[] = []
  let depth = 0
  let looseCloser: number | undefined
  let fence: number | undefined
  for (let index = passage.start + 1; index < passage.length; index++) {
    const line = passage.line(index)
    if (opensBlock(line)) {
      if (depth === 0 && (fence ?? looseCloser) !== undefined) break
      depth++
    } else if (depth > 0) {
      if (closesBlock(line)) depth--
    } else if (line.trimEnd() === CLOSER) {
      return { end: index, closed: true, dividers }
    } else if (closesBlock(line)) {
      if (dividers.length > 0) looseCloser ??= index
    } else if (isDivider(line)) {
      dividers.push(index)
    } else if (dividers.length > 0 && passage.closesAt(index)) {
      if (looseCloser !== undefined) break
      fence ??= index
    }
  }
  const end = looseCloser ?? fence
  if (end === undefined)
    throw dividers.length > 0 || depth === 0 ? cutOff(`a block has no "${CLOSER}" line`) : noDivider()
  const inside = dividers.filter((index) => index < end)
  return looseCloser === undefined ? endAtFence(passage, end, inside) : { end, closed: true, dividers: inside }
}

/** With no closing marker the fence ends the block, if nothing before it could be that marker or another fence. */
function endAtFence(passage: Passage, fence: number, dividers: number[]): Extent {
  const closed = /^>{5,}$/.test(passage.line(fence - 1).trim())
  const end = closed ? fence - 1 : fence
  const doubtful = (line: string): boolean =>
    /^\s*[<>]{3}|<{4}|>{4}|REPLACE|^\W*(?:replace|end)\W*$|^[-+]{5}/.test(line.slice(-200)) ||
    openFence(line) !== undefined
  const replacement = passage.body((dividers[0] ?? end) + 1, end)
  // A fence right after the divider may as well open the new text.
  if (replacement.some(doubtful) || (!closed && replacement.every(isBlank))) throw unclearEnd()
  return { end, closed, dividers }
}

function rankDividers(places: readonly number[], body: readonly string[], opener: string): ReplaceBlock['dividers'] {
  if (places.length === 0) throw noDivider()
  const width = /^[<-]+/.exec(opener.trim())?.[0].length ?? 0
  const spellings = [DIVIDER, indentOf(opener) + DIVIDER, indentOf(opener) + '='.repeat(width)]
  const dividers = places.map((at) => ({ at, likely: spellings.includes(body[at]?.trimEnd() ?? '') }))
  return dividers.some(({ likely }) => likely) ? dividers : places.map((at) => ({ at, likely: true }))
}

function unclearEnd(): Refusal {
  return new Refusal(
    'malformed',
    `It is unclear where a block ends. Right after its new text, put a line that is exactly "${CLOSER}".`,
  )
}

function noDivider(): Refusal {
  return new Refusal(
    'malformed',
    `A block has no divider. Put a line that is exactly "${DIVIDER}" between the old and the new text.`,
  )
}
