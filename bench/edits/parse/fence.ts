/** A Markdown code fence, a pair of tags, or a shell here-document that feeds a patch program. */
export interface Fence {
  /** With a space for each character of a list item's marker. */
  indent: string
  /** The backticks, the tildes, the closing tag or the here-document's word. */
  mark: string
  /** The rest of the opening line. */
  info: string
  kind: 'markdown' | 'tag' | 'heredoc'
}

const LONGEST_OPENER = 1024

export function openFence(line: string): Fence | undefined {
  if (line.length > LONGEST_OPENER) return undefined
  const lead = /^[ \t]*(?:(?:[-*]|\d{1,3}[.)]) +(?=`{3}))?/.exec(line)?.[0] ?? ''
  const indent = lead.replace(/\S/g, ' ')
  const text = line.slice(lead.length).trim()
  const mark = /^(?:`{3,}|~{3,})/.exec(text)?.[0]
  if (mark) {
    const info = text.slice(mark.length).trim()
    return info.includes('`') ? undefined : { indent, mark, info, kind: 'markdown' }
  }
  const word = /<<-? ?['"]?(\w+)['"]?(?:$| ?\|)/.exec(text)?.[1]
  const feedsPatch = /\b(?:apply_?patch|git apply|patch)\b/.test(text)
  return word && feedsPatch ? { indent, mark: word, info: text, kind: 'heredoc' } : undefined
}

/** Aider asks for these when a file holds backticks: `<source>python`, the edit, `</source>`. */
export function openTagFence(line: string): Fence | undefined {
  if (line.length > LONGEST_OPENER) return undefined
  const [, indent = '', tag, info = ''] =
    /^([ \t]*)<(source|code|pre|codeblock|sourcecode)> ?([^\s<>]*)$/.exec(line.trimEnd()) ?? []
  return tag === undefined ? undefined : { indent, mark: `</${tag}>`, info, kind: 'tag' }
}

export function closesFence(line: string, { mark, kind }: Fence): boolean {
  const text = line.trim()
  return kind !== 'markdown' ? text === mark : text.startsWith(mark) && /^(?:`+|~+)$/.test(text)
}
