import { isHtmlPage } from '../../project/index.js'

export interface Paragraph {
  /** With its line breaks. */
  text: string
  line: number
  heading: string
  /** Its heading and those above it, without the document's title. The paragraphs of a section share the array. */
  outline: readonly string[]
  /** How far its bullet is indented; undefined when it has none. */
  bullet: number | undefined
}

const LONGEST_HEADING = 200
const HIDDEN =
  /^ *(?:[-*] +|> *)?(`{3,}|~{3,})[^`\n]*$[^]*?(?:^[ >]*\1[`~]* *$|(?![^]))|<!--[^]*?(?:-->|(?![^]))|<CODE BEGINS>[^]*?(?:<CODE ENDS>|(?![^]))|<(?<=(?:^ {0,20}|>)<)(pre|script|style|head)\b[^]*?(?:<\/\2>|(?![^]))|~~[^~\n]+~~|<(del|s)>[^\n]*?<\/\3>/gm
const REST_CODE =
  /^( *)(?:\.\. (?:(?:code|code-block|sourcecode|parsed-literal|doctest|math|raw)::|(?![\w:-]+::|\[)).*|((?![ .]).*:):(?=\n\n))([^]*?)(?=\n(?!\1 |\n)|(?![^]))/gm
const REST_UNDERLINE = /^(?=[~`])(?<=^\w.{0,99}[^:\n]\n)(?:~{4,}|`{4,})$/gm
const FRONT_MATTER = /^([-+]{3})\n(?:#.*\n)*\S+ ?[:=][^]*?\n\1$/my
const HTML_BOUNDARY = /<\/?(?:p|li|[oud]l|d[dt]|t[dhr]|table|h\d|div|details|summary)(?: [^<>]*)?>/i
const PAGE_FURNITURE = /\[Page \w+\]$|^\f|^(?:RFC \d+|Internet-Draft) {2,}/
const BULLET = /^( *)(?:[-*+•]|o(?=  | [A-Z])|\(?\d{1,3}[.)]|\(?[a-z][.)]) +/
const NUMBERED_LINE = /^( *)\d+(?:\.\d+)+\.? +(?=[A-Z])/
const INDENTED_SENTENCE =
  /^\s+(?:\*\*)?[A-Z][\w-]*(?:\*\*)?:?(?: [^\s=;{}]+){0,30}? (?:\*\*)?(?:MUST|SHALL|SHOULD|MAY)\b[^={}]*$/
const TABLE_RULE = /^(?=[^|]*\|)[ |:-]+$/
const CODE_OR_DRAWING = /^(?:\/\/|\/\*|\+[-=]|\}|[ |:-]{9,}$)|\{$| \/\/ /

/** A rough cut of a prose spec, made apart from the engine's so that the two do not share a fault. */
export function paragraphsOf(source: string, markdown: boolean): Paragraph[] {
  const blank = (hidden: string): string => hidden.replace(/[^\n]+/g, '')
  const prose = markdown
    ? source
    : source
        .replace(REST_UNDERLINE, '')
        .replace(REST_CODE, (_, indent, leadIn = '', code) => indent + leadIn + blank(code))
  const shown = prose.replace(FRONT_MATTER, blank).replace(HIDDEN, blank)
  const lines = (isHtmlPage(source) ? shown.replace(/^[ \t]+/gm, '') : shown).split('\n')
  const paragraphs: Paragraph[] = []
  let open: Paragraph | undefined
  let heading = ''
  let titles: string[] = []
  let outline: string[] = []
  let pageTurned = false
  let inTable = false
  for (const [index, raw] of lines.entries()) {
    const line = (markdown ? raw.replace(/^(?: *>)+ ?/, '') : raw.replace(/^( +)\|(?=[^|]*$)/, '$1 ')).trimEnd()
    const furniture = !markdown && (PAGE_FURNITURE.test(line) || raw.startsWith('\f'))
    pageTurned ||= furniture
    inTable = line !== '' && (inTable || TABLE_RULE.test(lines[index + 1] ?? ''))
    if (furniture || line === '' || CODE_OR_DRAWING.test(line.trimStart())) {
      open = undefined
      continue
    }
    const last = paragraphs.at(-1)
    const title = titleOf(line, markdown, !open && lines[index + 1]?.trim() === '')
    const isWrapped = open && open.bullet === undefined && /[a-z,]$/.test(lines[index - 1]?.trimEnd() ?? '')
    const bullet = isWrapped && !markdown ? null : bulletOf(line, markdown)
    if (pageTurned && last && /[\w,)\]"-]$/.test(last.text)) open = last
    pageTurned = false
    if (title !== undefined) {
      heading = title.slice(0, LONGEST_HEADING)
      const level = markdown ? line.search(/[^#]|$/) : 1
      titles = Object.assign(titles.slice(0, level), { [level]: heading })
      outline = titles.slice(Math.min(level, 2)).filter((above) => above !== undefined)
      paragraphs.push({ text: title, line: index + 1, heading, outline, bullet: undefined })
      open = undefined
    } else if (line.trimStart().startsWith('|') || (markdown && inTable)) {
      const cells = markdown && !TABLE_RULE.test(lines[index + 1] ?? '') ? cellsOf(line) : []
      paragraphs.push(...cells.map((text) => ({ text, line: index + 1, heading, outline, bullet: undefined })))
    } else if (open && !bullet) {
      open.text += `\n${line.trim()}`
    } else if (!(
      markdown &&
      /^(?: {4}|\t)/.test(line) &&
      !INDENTED_SENTENCE.test(line) &&
      !bullet &&
      last?.bullet === undefined
    )) {
      open = {
        text: line.slice(bullet?.[0].length).trim(),
        line: index + 1,
        heading,
        outline,
        bullet: bullet?.[1]?.length,
      }
      paragraphs.push(open)
    }
  }
  return markdown ? paragraphs.flatMap(plainParts) : paragraphs
}

/** HTML's own paragraphs, items and cells, where a paragraph holds any. */
function plainParts(paragraph: Paragraph): Paragraph[] {
  let { line } = paragraph
  return paragraph.text.split(HTML_BOUNDARY).flatMap((html) => {
    const part = { ...paragraph, text: withoutMarkup(html), line }
    line += html.split('\n').length - 1
    return html.trim() === '' ? [] : [part]
  })
}

function bulletOf(line: string, markdown: boolean): RegExpExecArray | null {
  return BULLET.exec(line) ?? (markdown ? NUMBERED_LINE.exec(line) : null)
}

function titleOf(line: string, markdown: boolean, alone: boolean): string | undefined {
  if (markdown) return /^#{1,6}(?: |$)/.test(line) ? withoutMarkup(line.replace(/^#+ */, '')) : undefined
  return alone && /^\w.{0,78}[^.:,;]$/.test(line) && !/\b(?:must|shall|should)\b/i.test(line) ? line : undefined
}

function cellsOf(row: string): string[] {
  const cells = row.split(/(?<!\\)\|/).map((cell) => cell.trim())
  const keyword = cells.find((cell) =>
    /^\W*(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)(?: NOT)?\W*$/.test(cell),
  )
  // The keyword goes first, so that its negation falls on the rest of the row. An id is no part of the rule.
  const rest = cells.filter((cell) => cell !== keyword && cell !== '' && !/^\W*[A-Z][A-Z_-]*\d+\W*$/.test(cell))
  return keyword === undefined ? cells : [[keyword, ...rest].join(' ')]
}

function withoutMarkup(text: string): string {
  return text
    .replace(/!\[[^[\]]{0,300}\]\([^()\n]{0,500}\)/g, '')
    .replace(/<(https?:[^\s<>]{1,500})>/g, '$1')
    .replace(/\[((?:[^[\]]|\[\]){0,300})\](?:\((?:[^()\n]|\([^()\n]{0,99}\)){0,500}\)|\[[^\]\n]{0,80}\])/g, '$1')
    .replace(
      /(`[^`]{1,200}`)|<\/?(?:a|b|br|code|em|i|span|strong|sub|sup)\b[^<>]*>|\[\^\d+\]:?|^(?::::|!!!) ?\w*|\*+|(?<!\w)__?|__?(?!\w)/g,
      '$1',
    )
    .replace(/&(\w{2,6});/g, (_, name) => (name === 'lt' ? '<' : name === 'gt' ? '>' : ' '))
}
