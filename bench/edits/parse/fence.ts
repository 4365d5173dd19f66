/** A Markdown code fence, or a shell here-document that feeds a patch program. */
export interface Fence {
  /** With a space for each character of a list item's marker. */
  indent: string
  /** The backticks, the tildes or the here-document's word. */
  mark: string
  /** The rest of the opening line. */
  info: string
  heredoc: boolean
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
    return info.includes('`') ? undefined : { indent, mark, info, heredoc: false }
  }
  const word = /<<-? ?['"]?(\w+)['"]?(?:$| ?\|)/.exec(text)?.[1]
  const feedsPatch = /\b(?:apply_?patch|git apply|patch)\b/.test(text)
  return word && feedsPatch ? { indent, mark: word, info: text, heredoc: true } : undefined
}

export function closesFence(line: string, { mark, heredoc }: Fence): boolean {
  const text = line.trim()
  return heredoc ? text === mark : text.startsWith(mark) && /^(?:`+|~+)$/.test(text)
}
