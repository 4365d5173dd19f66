export interface Paragraph {
  /** With its line breaks. */
  text: string
  line: number
  heading: string
  /** How far its bullet is indented; undefined when it has none. */
  bullet: number | undefined
}

const LONGEST_HEADING = 200
const HIDDEN =
  /^ *(?:[-*] +|> *)?(`{3,}|~{3,})[^`\n]*$[^]*?(?:^[ >]*\1[`~]* *$|(?![^]))|<!--[^]*?(?:-->|(?![^]))|<CODE BEGINS>[^]*?(?:<CODE ENDS>|(?![^]))|<pre\b[^]*?(?:<\/pre>|(?![^]))|~~[^~\n]+~~/gm
const PAGE_FURNITURE = /\[Page \w+\]$|^\f|^(?:RFC \d+|Internet-Draft) {2,}/
const BULLET = /^( *)(?:[-*+•]|o(?=  | [A-Z])|\(?\d{1,3}[.)]|\(?[a-z][.)]) +/
const CODE_OR_DRAWING = /^(?:\/\/|\/\*|\+[-=]|\}|[ |:-]{9,}$)|\{$| \/\/ /

/** A rough cut of a prose spec, made apart from the engine's so that the two do not share a fault. */
export function paragraphsOf(source: string, markdown: boolean): Paragraph[] {
  const lines = source.replace(HIDDEN, (hidden) => hidden.replace(/[^\n]+/g, '')).split('\n')
  const paragraphs: Paragraph[] = []
  let open: Paragraph | undefined
  let heading = ''
  let pageTurned = false
  for (const [index, raw] of lines.entries()) {
    const line = (markdown ? raw.replace(/^(?: *>)+ ?/, '') : raw.replace(/^( +)\|(?=[^|]*$)/, '$1 ')).trimEnd()
    const furniture = !markdown && (PAGE_FURNITURE.test(line) || raw.startsWith('\f'))
    pageTurned ||= furniture
    if (furniture || line === '' || CODE_OR_DRAWING.test(line.trimStart())) {
      open = undefined
      continue
    }
    const last = paragraphs.at(-1)
    const title = titleOf(line, markdown, !open && lines[index + 1]?.trim() === '')
    const bullet =
      open && !markdown && /[a-z,]$/.test(open.text) && open.bullet === undefined ? null : BULLET.exec(line)
    if (pageTurned && last && /[\w,)\]"-]$/.test(last.text)) open = last
    pageTurned = false
    if (title !== undefined) {
      heading = title.slice(0, LONGEST_HEADING)
      paragraphs.push({ text: title, line: index + 1, heading, bullet: undefined })
      open = undefined
    } else if (line.trimStart().startsWith('|') || (markdown && / \| .* \|/.test(line) && !open && !bullet)) {
      const cells = markdown && !/^[ |:-]+$/.test(lines[index + 1] || 'x') ? cellsOf(line) : []
      paragraphs.push(...cells.map((text) => ({ text, line: index + 1, heading, bullet: undefined })))
    } else if (open && !bullet) {
      open.text += `\n${line.trim()}`
    } else if (!(markdown && /^(?: {4}|\t)/.test(line) && !bullet && last?.bullet === undefined)) {
      open = { text: line.slice(bullet?.[0].length).trim(), line: index + 1, heading, bullet: bullet?.[1]?.length }
      paragraphs.push(open)
    }
  }
  return paragraphs.map((paragraph) => (markdown ? { ...paragraph, text: withoutMarkup(paragraph.text) } : paragraph))
}

function titleOf(line: string, markdown: boolean, alone: boolean): string | undefined {
  if (markdown) return /^#{1,6} /.test(line) ? withoutMarkup(line.replace(/^#+ +/, '')) : undefined
  return alone && /^\w.{0,78}[^.:,;]$/.test(line) && !/\b(?:must|shall|should)\b/i.test(line) ? line : undefined
}

function cellsOf(row: string): string[] {
  const cells = row.split(/(?<!\\)\|/).map((cell) => cell.trim())
  return cells.some((cell) => /^\W*[A-Z]+(?: NOT)?\W*$/.test(cell) && /MUST|SH|MAY|RE|OPT/.test(cell)) ? [row] : cells
}

function withoutMarkup(text: string): string {
  return text
    .replace(/\[((?:[^[\]]|\[\]){0,300})\](?:\((?:[^()\n]|\([^()\n]{0,99}\)){0,500}\)|\[[^\]\n]{0,80}\])/g, '$1')
    .replace(/(`[^`]{1,200}`)|<\/?(?:a|b|br|em|i|p|span|strong|sub|sup)\b[^<>]*>|\*+|(?<!\w)__?|__?(?!\w)/g, '$1')
    .replace(/&(\w{2,6});/g, (_, name) => (name === 'lt' ? '<' : name === 'gt' ? '>' : ' '))
}
