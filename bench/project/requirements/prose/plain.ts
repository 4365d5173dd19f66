import { Outline, type ProseUnit } from './prose-unit.js'
import { indentOf, withoutPageBreaks, type Line } from './pages.js'
import { withoutRest } from './rest.js'

const BULLET = /^ *(?:[-*+•◦]|o(?= {2}| [A-Z])|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})\)|(?:\d{1,3}|[a-zA-Z])\.) +(?=\S)/
const NUMBERED_TITLE = /^(?:(?:Appendix|Annex) [A-Z]\b|[A-Z](?:\.\d+)+|\d+(?:\.\d+)*)[.:]? +\S/
const MODAL = /\b(?:MUST|SHALL|SHOULD|MAY|must|shall|should)\b/
const UNDERLINE = /^ *(?:={3,}|-{3,})$/
const CODE_LINE =
  /^(?:\/\/|\/\*|\*\/|[;#}] |[+|]|\}|[\w.[\]-]+ +[:+]?=\/? )|(?:[{}]|\*\/|\w\([^()]*\);)$|-{4}|={4}| \/\/ /
const SAMPLE_OUTPUT = /^(?:\w*(?:Error|Exception)|ERROR|WARN(?:ING)?|Warning|FATAL|Usage):/
const CODE_OPENS = /^ *(?:<CODE BEGINS>|```|~~~)/
const CODE_CLOSES = /^ *(?:<CODE ENDS>|(?:```+|~~~+)$)/

/** Reads RFC-style text, reStructuredText and other plain text. */
export function plainUnits(source: string): ProseUnit[] {
  const outline = new Outline()
  const units: ProseUnit[] = []
  let bulletIndents: number[] = []
  for (const paragraph of paragraphsOf(withoutRest(withoutPageBreaks(source)))) {
    const titleLines = titleLength(paragraph)
    if (titleLines > 0) {
      const title = paragraph.slice(0, titleLines).filter(({ text }) => !UNDERLINE.test(text))
      outline.enter(2, title.map(({ text }) => text.trim().replace(/\s+/g, ' ')).join(' '))
      bulletIndents = []
    }
    for (const lines of splitAtBullets(withoutCode(paragraph.slice(titleLines)))) {
      const first = lines[0]?.text ?? ''
      const bullet = BULLET.exec(first)?.[0] ?? ''
      bulletIndents = bulletIndents.filter((indent) => indent < indentOf(first))
      if (bullet !== '') bulletIndents.push(indentOf(first))
      units.push({
        text: lines.map(({ text }, index) => (index === 0 ? text.slice(bullet.length) : text).trim()).join('\n'),
        lines: lines.map(({ number }) => number),
        headings: outline.headings,
        depth: bulletIndents.length,
        role: bullet === '' ? 'paragraph' : 'item',
      })
    }
  }
  return units
}

/** Whether indented lines are sentences that demand something, and no code or sample output. */
export function isProse(lines: readonly string[]): boolean {
  const words = lines.map((line) => line.replace(BULLET, '').trim())
  if (words.some((line) => CODE_LINE.test(line)) || SAMPLE_OUTPUT.test(words[0] ?? '')) return false
  const text = words.join(' ')
  if (!/^(?:[*_[]{0,2}[\p{Lu}\p{Lo}]|`)/u.test(text)) return false
  return /MUST|SHALL|SHOULD|\bMAY\b/.test(text) || (MODAL.test(text) && /[.:]$/.test(text))
}

function paragraphsOf(lines: Line[]): Line[][] {
  const paragraphs: Line[][] = [[]]
  let fenced = false
  for (const line of lines) {
    const wasFenced: boolean = fenced
    fenced = wasFenced ? !CODE_CLOSES.test(line.text) : CODE_OPENS.test(line.text)
    if (line.text !== '' && !fenced && !wasFenced) paragraphs.at(-1)?.push(line)
    else if (paragraphs.at(-1)?.length !== 0) paragraphs.push([])
  }
  return paragraphs
}

/** How many of the paragraph's first lines are a heading. */
function titleLength([first, second, third]: Line[]): number {
  if (!first || first.text.length > 80) return 0
  if (second && UNDERLINE.test(second.text) && /^ *\w/.test(first.text)) return 2
  const title = first.text.trim()
  if (MODAL.test(title) || /[.,;:]$/.test(title)) return 0
  // Older RFCs indent their subsection headings.
  if (indentOf(first.text) > 0) return !second && /^\d+(?:\.\d+)+\.? +[A-Z]/.test(title) ? 1 : 0
  if (!NUMBERED_TITLE.test(title) && !isTitleCase(title)) return 0
  if (!second) return 1
  if (indentOf(second.text) === 0) return !BULLET.test(title) && BULLET.test(second.text) ? 1 : 0
  if (/^\d+\. \S/.test(title)) return 0
  return third || MODAL.test(second.text) || second.text.endsWith('.') ? 1 : 2
}

function isTitleCase(text: string): boolean {
  const words = text.split(/ +/)
  return /^[A-Z]/.test(text) && words.length <= 8 && words.every((word) => word.length <= 4 || !/^[a-z]/.test(word))
}

/** Drops a paragraph that is mostly code or a drawing. A quoted note, which has bars at its left, stays. */
function withoutCode(lines: Line[]): Line[] {
  if (lines.every(({ text }) => /^ *\|(?: [^|]*)?$/.test(text))) {
    return lines.map((line) => ({ ...line, text: line.text.replace('|', ' ') }))
  }
  const codeLines = lines.filter(({ text }) => CODE_LINE.test(text.trim()) && !BULLET.test(text)).length
  const endsLikeProse = /[a-z)\]]\.$/.test(lines.at(-1)?.text ?? '') && codeLines < lines.length
  return codeLines >= lines.length * (endsLikeProse ? 0.6 : 0.3) ? [] : lines
}

/** A wrapped line can open like a bullet ("…at step\n2. Then"), so one counts only where a list may go on. */
function splitAtBullets(lines: Line[]): Line[][] {
  const groups: Line[][] = []
  let listIndent: number | undefined
  for (const [index, line] of lines.entries()) {
    const before = lines[index - 1]?.text
    const indent = indentOf(line.text)
    const mayOpen = before === undefined || /[.:;]$/.test(before) || before.length < 50 || indent <= (listIndent ?? -1)
    const opens = mayOpen && BULLET.test(line.text)
    if (opens) listIndent = indent
    if (opens || index === 0) groups.push([line])
    else groups.at(-1)?.push(line)
  }
  return groups
}
