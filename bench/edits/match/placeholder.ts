import { Refusal } from '../outcome.js'
import { isBlank, newSide, type HunkLine } from '../parse/section.js'
import { isComment, runsOn, wordingOf, type Wording } from './placeholder-wording.js'

const MARKDOWN = /\.(?:md|mdx|markdown)$/i
const PROSE = /\.(?:md|mdx|markdown|rst|txt|adoc)$/i
const PYTHON_HEADER = /^\s*(?:async def|def|class) (\w+).*:(?: \.{3})?$/

/** What a hunk removes. A line that only faintly resembles a placeholder counts as one only when more is removed. */
interface Loss {
  /** Some line of code was changed or removed. */
  any: boolean
  /** Some removed line has no added line that starts with the same word. */
  unmatched: boolean
  /** More lines are removed than added. */
  net: boolean
}

/** Refuses "... rest unchanged ..." in the new text, which would take the place of the lines that it stands for. */
export function refusePlaceholder(lines: readonly HunkLine[], path: string): void {
  const [markdown, prose] = [MARKDOWN.test(path), PROSE.test(path)]
  const wording = (line: string): Wording | undefined => (isSyntax(line, path) ? undefined : wordingOf(line, markdown))
  if (!lines.some(({ sign, text }) => sign === '+' && wording(text))) return
  const isReal = (text: string): boolean =>
    !/^\s*(?:pass$|raise NotImplementedError)/.test(text) &&
    (prose || !isComment(text)) &&
    (wording(text) ?? 'inline') === 'inline'
  const filled = lines.filter(({ text }) => !isBlank(text))
  const [removed, added] = [textsOf(filled, '-'), textsOf(filled, '+')]
  const come = without(added, removed)
  const loss = lossOf(without(removed, added).filter(isReal), come)
  const bringsCode = come.some(isReal)
  const [quoted, defined] = [new Set(removed), new Set(removed.map(definedName))]
  const fresh = newSide({ lines: filled })
  const placeholder = fresh.find(({ sign, text }, index) => {
    const kind = sign === '+' && !quoted.has(text.trim()) && wording(text)
    if (!kind) return false
    if (kind === 'sure') return loss.any || !prose
    const [above, below] = [fresh[index - 1], fresh[index + 1]]
    const stub = definedName(text) ?? (above?.sign === '+' && text.trim() === '...' && definedName(above.text))
    if (kind === 'dots' && path.endsWith('.pyi')) return loss.net
    if (kind === 'dots') return stub && !defined.has(stub) ? loss.unmatched : loss.any
    if (kind === 'inline') return loss.net
    // A real comment comes before the code that it explains, or is part of a longer one that comes with code.
    const wrapped = runsOn(above?.text, text) || runsOn(text, below?.text)
    const explains = (below?.sign === '+' && isReal(below.text)) || (wrapped && (bringsCode || !loss.net))
    if (kind === 'phrase') return explains ? loss.unmatched : loss.any
    return !explains && loss.unmatched && (kind === 'hint' || loss.net)
  })
  if (!placeholder) return
  throw new Refusal(
    'placeholder',
    `The line ${JSON.stringify(placeholder.text.trim())} stands in for real code. Write out every line that must stay, or edit only the lines that change.`,
  )
}

/** Rust's rest pattern, and a function in a Python stub. */
function isSyntax(line: string, path: string): boolean {
  return path.endsWith('.rs') ? line.trim() === '..' : path.endsWith('.pyi') && /^\s*(?:async def |def |\))/.test(line)
}

function textsOf(lines: readonly HunkLine[], sign: HunkLine['sign']): string[] {
  return lines.filter((line) => line.sign === sign).map(({ text }) => text.trim())
}

function definedName(text: string): string | undefined {
  return PYTHON_HEADER.exec(text.slice(0, 400))?.[1]
}

function lossOf(gone: readonly string[], come: readonly string[]): Loss {
  const firstWords = (texts: readonly string[]): string[] =>
    texts.map((text) => /[\p{L}\p{N}_]+/u.exec(text)?.[0] ?? '')
  return {
    any: gone.length > 0,
    unmatched: without(firstWords(gone), firstWords(come)).length > 0,
    net: gone.length > come.length,
  }
}

/** Each of `others` cancels one equal text. */
function without(texts: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>()
  for (const text of others) left.set(text, (left.get(text) ?? 0) + 1)
  return texts.filter((text) => {
    const count = left.get(text) ?? 0
    left.set(text, count - 1)
    return count <= 0
  })
}
