import markdownIt, { type Token } from 'markdown-it'
import { Outline, type Block } from './block.js'

const parser = markdownIt({ html: true })
// Links are dropped, never followed, so their addresses need no checking.
parser.validateLink = () => true
parser.normalizeLink = (url) => url

const FRONT_MATTER = /^---\n(?=[\w-]+:)[^]*?\n---(?=\n|$)/
const FORMATTING_TAG =
  /<\/?(?:a|abbr|b|blockquote|br|dd|del|details|div|dl|dt|em|h\d|hr|i|img|ins|kbd|li|mark|ol|p|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul|var)(?=[\s/>])[^<>]*>/gi
const UNREAD_HTML = /^\s*<(?:!--|\?|pre|code|script|style|textarea)/i
const BARE_KEYWORD = /^(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)(?: NOT)?$/

export function markdownBlocks(source: string): Block[] {
  const tokens = parser.parse(source.replace(FRONT_MATTER, lineBreaksOf), {})
  const outline = new Outline()
  const blocks: Block[] = []
  let depth = 0
  let itemOpened = false
  let row: string[] | undefined
  let line = 1
  const add = (text: string, role: Block['role'], more: Partial<Block> = {}): void => {
    const lines = text.split('\n').map((_, index) => line + index)
    if (text.trim() !== '') blocks.push({ text, lines, headings: outline.headings, depth, role, ...more })
  }
  for (const [index, token] of tokens.entries()) {
    if (token.map) line = token.map[0] + 1
    const opener = tokens[index - 1]
    if (token.type === 'list_item_open' || token.type === 'list_item_close') {
      depth += token.nesting
      itemOpened = token.nesting === 1
    } else if (token.type === 'tr_open') {
      row = []
    } else if (token.type === 'tr_close') {
      for (const cell of cellsOf(row ?? [])) add(cell, 'cell', { row: row?.[0] })
    } else if (token.type === 'html_block' && !UNREAD_HTML.test(token.content)) {
      add(htmlText(token.content), 'paragraph')
    } else if (token.type !== 'inline' || opener?.type === 'th_open') {
      continue
    } else if (opener?.type === 'td_open') {
      row?.push(inlineText(token).trim())
    } else if (opener?.type === 'heading_open') {
      outline.enter(Number(opener.tag.slice(1)), inlineText(token).trim())
      add(inlineText(token), 'heading')
    } else {
      add(inlineText(token), itemOpened ? 'item' : 'paragraph')
      itemOpened = false
    }
  }
  return blocks
}

/** A cell that holds a keyword alone speaks of its whole row. */
function cellsOf(row: string[]): string[] {
  return row.some((cell) => BARE_KEYWORD.test(cell)) ? [row.filter((cell) => cell !== '').join(' | ')] : row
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
    else if (child.type === 'text') text += child.content
  }
  return text
}

/** Drops comments and formatting tags. A placeholder such as `<container-id>` is text. */
function htmlText(html: string): string {
  const text = html
    .replace(/<!--[^]*?(?:-->|$)|<pre\b[^]*?(?:<\/pre>|$)/gi, lineBreaksOf)
    .replace(/<\/?(?:code|tt)>/gi, '`')
    .replace(FORMATTING_TAG, (tag) => (/^<\/?(?:br|li|p|t[dhr])\b/i.test(tag) ? ' ' : '') + lineBreaksOf(tag))
  return parser.utils.unescapeAll(text)
}

function lineBreaksOf(text: string): string {
  return text.replace(/[^\n]+/g, '')
}
