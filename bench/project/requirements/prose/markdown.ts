import markdownIt, { type Token } from 'markdown-it'
import { isHtmlPage } from '../source/spec.js'
import { Outline, STRUCK, type ProseUnit } from './prose-unit.js'
import { htmlPieces, lineBreaksOf, withoutTags } from './html.js'
import { splitLabel } from './label.js'
import { isProse } from './plain.js'
import { readRow } from './table.js'

const parser = markdownIt({ html: true })
// Links are dropped, never followed, so their addresses need no checking.
parser.validateLink = () => true
parser.normalizeLink = (url) => url

const FRONT_MATTER = /^(---|\+\+\+) *\n(?=(?:#.*\n|\n)*["[]?[\w-]+["\]]? *[:=\n])[^]*?\n(?:\1|\.\.\.) *(?=\n|$)/
// Site generators add callouts and footnotes to Markdown.
const CALLOUT_MARK = /^(?:!!!|\?\?\?\+?|:{3,}) ?[\w-]*/gm
const FOOTNOTE_MARK = /\[\^\d+\]:?|(?<=\.)\[\^[\w-]{1,40}\]/g

export function markdownUnits(source: string): ProseUnit[] {
  const reader = new UnitReader()
  if (isHtmlPage(source)) reader.readHtml(source)
  else reader.readTokens(parser.parse(source.replace(FRONT_MATTER, lineBreaksOf), {}))
  return reader.units
}

/** Markdown and the HTML within it share one outline and one nest of lists. */
class UnitReader {
  readonly units: ProseUnit[] = []
  readonly #outline = new Outline()
  #line = 1
  #depth = 0
  #itemOpened = false
  #ordinal: number | undefined
  #row: string[] = []

  readTokens(tokens: readonly Token[], above = 0): void {
    for (const [index, token] of tokens.entries()) {
      if (token.map) this.#line = above + token.map[0] + 1
      if (token.type === 'list_item_open') this.#ordinal = token.info === '' ? undefined : Number(token.info)
      if (token.type === 'html_block' && !/^\s*<code/i.test(token.content)) this.readHtml(token.content)
      else if (token.type === 'code_block') this.#readIndented(token.content)
      else if (token.type === 'inline') this.#readText(inlineText(token), tokens[index - 1]?.tag ?? '')
      else this.#follow(token.nesting < 0 ? `/${token.tag}` : token.tag)
    }
  }

  readHtml(source: string): void {
    const start = this.#line
    for (const { html, tag, offset } of htmlPieces(source)) {
      this.#follow(tag)
      const text = htmlText(html)
      if (text.trim() === '') continue
      this.#line = start + offset + lineBreaksOf(text.slice(0, text.search(/\S/))).length
      this.#readText(text.trim().replace(/\n[ \t]+/g, '\n'), tag)
    }
  }

  /** Markdown calls all that is indented by four spaces code, but people indent sentences too. */
  #readIndented(block: string): void {
    let above = this.#line - 1
    for (const paragraph of block.split('\n\n')) {
      const indent = /^[ \t]*/.exec(paragraph.replace(/^\n+/, ''))?.[0] ?? ''
      const lines = paragraph.split('\n').map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line))
      if (isProse(lines.filter((line) => line !== ''))) this.readTokens(parser.parse(lines.join('\n'), {}), above)
      above += lines.length + 1
    }
  }

  #follow(tag: string): void {
    if (/^[ou]l$/.test(tag)) this.#depth += 1
    else if (/^\/[ou]l$/.test(tag)) this.#depth = Math.max(0, this.#depth - 1)
    else if (/^\/?li$/.test(tag)) this.#itemOpened = tag === 'li'
    else if (/^\/?(?:tr|table)$/.test(tag)) this.#endRow()
  }

  #readText(text: string, tag: string): void {
    if (tag === 'td') {
      this.#row.push(text.trim())
    } else if (/^h\d$/.test(tag)) {
      this.#outline.enter(Number(tag.slice(1)), text.trim())
      this.#add(text, 'heading')
    } else if (tag !== 'th') {
      this.#add(text, this.#itemOpened ? 'item' : 'paragraph')
      this.#itemOpened = false
    }
  }

  #endRow(): void {
    const row = this.#row.splice(0)
    for (const cell of readRow(row)) this.#add(cell, 'cell', row[0])
  }

  #add(text: string, role: ProseUnit['role'], row?: string): void {
    if (text.trim() === '') return
    const lines = text.split('\n').map((_, index) => this.#line + index)
    const ordinal = role === 'item' ? this.#ordinal : undefined
    this.units.push({ text, lines, headings: this.#outline.headings, depth: this.#depth, role, row, ordinal })
  }
}

function inlineText({ children }: Token): string {
  let struck = false
  let text = ''
  let gone = ''
  for (const child of children ?? []) {
    if (child.type === 's_open' || child.type === 's_close') struck = child.nesting === 1
    else if (child.type === 'html_inline' && /^<\/?(?:del|s|strike)>/i.test(child.content))
      struck = child.content[1] !== '/'
    else if (child.type === 'softbreak' || child.type === 'hardbreak') text += '\n'
    else if (struck) gone += /\p{L}/u.test(text.replace(/^\[.\]|^Requirement/, '')) ? '' : child.content
    else if (child.type === 'code_inline') text += `\`${child.content}\``
    else if (child.type === 'html_inline') text += htmlText(child.content)
    else if (child.type === 'text') text += child.content.replace(FOOTNOTE_MARK, '')
  }
  return gone !== '' && isRetired(gone, text) ? STRUCK : text.replace(CALLOUT_MARK, '')
}

/** A line that opens struck is retired, unless its new words follow: `~~FR-3~~: …` is, `~~Old.~~ It MUST…` is not. */
function isRetired(gone: string, left: string): boolean {
  const rest = left.replace(/^\[.\]|^Requirement ?\d*:?/, '').trim()
  if (!/\p{L}/u.test(rest) || /^[([—–-]|^(?:removed|withdrawn|retired|obsolete|deprecated|superseded)\b/i.test(rest))
    return true
  const named =
    splitLabel(`${gone.trim()}: x`).label !== undefined ||
    splitLabel(gone).label !== undefined ||
    /^Requirement\b/.test(gone)
  return named && splitLabel(rest).label === undefined
}

function htmlText(html: string): string {
  return parser.utils.unescapeAll(withoutTags(html))
}
