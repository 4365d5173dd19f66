export interface Line {
  text: string
  number: number
}

const FOOTER = /\[Page [\divx]+\]$/
const HEADER = /^(?:RFC:? ?\d+|Internet[- ]Draft)\b|\S {3,}\S.{0,80}\d{4}$/i

/** The lines without page footers and headers. A paragraph that a page break cut is whole again. */
export function withoutPageBreaks(source: string): Line[] {
  const kept: Line[] = []
  let inBreak = false
  let headerDue = false
  for (const [index, raw] of source.split('\n').entries()) {
    const text = raw.replaceAll('\f', '').replaceAll('\t', '    ').trimEnd()
    const footer = FOOTER.test(text)
    if (footer || raw.includes('\f')) {
      inBreak = headerDue = true
      while (kept.at(-1)?.text === '') kept.pop()
    }
    if (footer || (inBreak && text === '')) continue
    const header = headerDue && HEADER.test(text)
    headerDue = false
    if (header) continue
    if (inBreak && !runsOn(kept.at(-1)?.text ?? '', text)) kept.push({ text: '', number: index })
    inBreak = false
    kept.push({ text, number: index + 1 })
  }
  return kept
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length
}

function runsOn(before: string, after: string): boolean {
  if (/^\s*[a-z]{2}/.test(after) && !/[.:;]$/.test(before)) return true
  const wrapped = before.length > 45 && /[\w,)\]"-]$/.test(before) && !/^\s*(?:Figure|Table) \d|--/.test(before)
  return wrapped && indentOf(after) >= indentOf(before) && (indentOf(after) > 0 || !/^\d+\./.test(after))
}
