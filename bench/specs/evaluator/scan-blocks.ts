import type { Paragraph } from './paragraphs.js'

const NOT_DEMANDED =
  /^[^\p{L}]*(?:(?:removed|renamed|retired|withdrawn|deprecated|obsolete|superseded|rejected)(?: (?:requirements?|features|specs)|$)|(?:explicitly )?(?:out.of.scope|not in scope|non.?goals?|won.t (?:have|do))|fuera del? alcance|fora d. escopo|hors périmètre|スコープ外|対象外|非目标|范围外|(?:open|outstanding|unresolved) (?:questions?|issues)|clarifications|(?:\w+ )?(?:requiring|needing|needs|for) clarification|(?:design )?rationale\b|alternatives considered|future (?:work|considerations|enhancements|improvements|scope)|execution (?:flow|status)|quick guidelines|review \S* ?acceptance checklist)/iu
const RETIRED_MARK =
  /[[(](?:removed|withdrawn|retired|obsolete|deprecated|superseded|out of scope)(?: (?:in|on|by|since) [^()]{0,60})?[\])]/i
const NOTE =
  /(?:^|(?<=\. ))\(?(?:rationale|reason(?!: (?:must|shall))|why(?: this priority)?|justification|independent test|out.of.scope|non.?goals?|open questions?):[^]*?(?=\n[A-Z][\w -]{1,30}:|(?![^]))/gim
const SCENARIO = /^(?:sc[eé]n[aá]rio|escenario|场景|シナリオ) ?\d* ?[:：]/i
const EDGE_CASES = /^[\d. ]*edge cases?\b/i

/** The paragraphs that can demand something: none that is removed, out of scope, an open question or a reason. */
export function demanding(paragraphs: readonly Paragraph[]): Paragraph[] {
  let dropped: Paragraph | undefined
  return paragraphs.flatMap((paragraph) => {
    if (paragraph.outline.some((title) => title === '' || NOT_DEMANDED.test(title) || RETIRED_MARK.test(title)))
      return []
    if (dropped && isUnder(paragraph, dropped)) return []
    // What is left of "~~FR-3~~: …" opens with its colon, and of "FR-3: ~~…~~" ends with it.
    const retired = RETIRED_MARK.test(paragraph.text) || /^(?:\[.\] )? *(?::|[A-Z]+-\d+: *$)/.test(paragraph.text)
    const text = retired ? '' : paragraph.text.replace(NOTE, (note) => note.replace(/[^\n]+/g, ''))
    dropped =
      text.trim() === '' && (paragraph.bullet !== undefined || paragraph.text.endsWith(':')) ? paragraph : undefined
    return text.trim() === '' ? [] : [{ ...paragraph, text }]
  })
}

/** A paragraph that stands for a whole scenario or edge case, which is one clause whatever its words. */
export interface Block extends Paragraph {
  kind?: 'scenario' | 'edge case'
}

/** Joins the steps of each scenario, and the lines of each edge case. */
export function withBlocks(paragraphs: readonly Paragraph[]): Block[] {
  const blocks: Block[] = []
  for (const paragraph of paragraphs) {
    const { text, heading, bullet } = paragraph
    const last = blocks.at(-1)
    const titled = SCENARIO.test(heading)
    if (titled && text === heading) blocks.push({ ...paragraph, text: '', kind: 'scenario' })
    else if (last?.kind && (titled ? last.outline === paragraph.outline : isUnder(paragraph, last))) {
      if (last.text === '') last.line = paragraph.line
      last.text = `${last.text}, ${text}`.replace(/^, /, '')
    } else if (bullet !== undefined && EDGE_CASES.test(heading)) blocks.push({ ...paragraph, kind: 'edge case' })
    else if (bullet !== undefined && /^given\b/i.test(text) && /\bthen\b/i.test(text))
      blocks.push({ ...paragraph, kind: 'scenario' })
    else blocks.push(paragraph)
  }
  return blocks.filter(({ text }) => text !== '')
}

function isUnder({ bullet, outline }: Paragraph, above: Paragraph): boolean {
  return outline === above.outline && bullet !== undefined && bullet > (above.bullet ?? -1)
}
