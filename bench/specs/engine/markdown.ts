import markdownIt, { type Token } from 'markdown-it'
import { isHtmlPage } from '../source/spec.js'
import { Outline, type ProseUnit } from './prose-unit.js'
import { htmlPieces, lineBreaksOf, withoutTags } from './html.js'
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
  #row: string[] = []

  readTokens(tokens: readonly Token[]): void {
    for (const [index, token] of tokens.entries()) {
      if (token.map) this.#line = token.map[0] + 1
      if (token.type === 'html_block' && !/^\s*<code/i.test(token.content)) this.readHtml(token.content)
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
    this.units.push({ text, lines, headings: this.#outline.headings, depth: this.#depth, role, row })
  }
}

function inlineText({ children }: Token): string {
  let struck = false
  let text = ''
  for (const child of children ?? []) {
    if (child.type === 's_open' || child.type === 's_close') struck = child.nesting === 1
    else if (child.type === 'softbreak' || child.type === 'hardbreak') text += '\n'
    else if (struck) continue
    else if (child.type === 'code_inline') text += `\`${child.content}\``
    else if (child.type === 'html_inline') text += htmlText(child.content)
    else if (child.type === 'text') text += child.content.replace(FOOTNOTE_MARK, '')
  }
  return text.replace(CALLOUT_MARK, '')
}

function htmlText(html: string): string {
  return parser.utils.unescapeAll(withoutTags(html))
}
