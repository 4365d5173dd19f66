/** The text between two of HTML's block tags. */
export interface HtmlPiece {
  /** Still with its inline tags. */
  html: string
  /** The tag before it in lower case, such as `li` or `/ul`; empty for the first piece. */
  tag: string
  /** How many lines lie above it. */
  offset: number
}

const UNREAD =
  /<!--[^]*?(?:-->|$)|<[!?][^<>]*>|<(del|s|strike|pre|script|style|textarea|head)(?=[\s>])[^]*?(?:<\/\1>|$)/gi
const BLOCK_TAG =
  /(<\/?(?:article|blockquote|body|caption|d[dlt]|details|div|h[1-6r]|html|li|main|[ou]l|p|section|summary|t[dhr]|table|tbody|thead)(?=[\s/>])[^<>]*>)/gi
const INLINE_TAG =
  /<\/?(?:a|abbr|b|br|del|div|em|i|img|ins|kbd|li|mark|[ou]l|p|small|span|strong|sub|sup|u|var)(?=[\s/>])[^<>]*>/gi

/** Paragraphs, list items and cells rarely end in a full stop, so only their tags keep them apart. */
export function htmlPieces(source: string): HtmlPiece[] {
  const pieces: HtmlPiece[] = []
  let tag = ''
  let offset = 0
  for (const [index, html] of source.replace(UNREAD, lineBreaksOf).split(BLOCK_TAG).entries()) {
    if (index % 2 === 0) pieces.push({ html, tag, offset })
    else tag = /[/\w]\w*/.exec(html)?.[0].toLowerCase() ?? ''
    offset += lineBreaksOf(html).length
  }
  return pieces
}

/** Drops comments and formatting tags. A placeholder such as `<container-id>`, or a mention of `<script>`, is text. */
export function withoutTags(html: string): string {
  return html
    .replace(/<!--[^]*?(?:-->|$)/g, lineBreaksOf)
    .replace(/<\/?(?:code|tt)(?=[\s>])[^<>]*>/gi, '`')
    .replace(INLINE_TAG, (tag) => (/^<\/?(?:br|li|p)\b/i.test(tag) ? ' ' : '') + lineBreaksOf(tag))
}

/** What is left of a text that is dropped, so that the lines after it keep their numbers. */
export function lineBreaksOf(text: string): string {
  return text.replace(/[^\n]+/g, '')
}
