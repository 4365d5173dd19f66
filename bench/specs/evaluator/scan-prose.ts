import { paragraphsOf, type Paragraph } from './paragraphs.js'
import { demanding, withBlocks } from './scan-blocks.js'
import { levelOf, type Clause } from './reference.js'

const CAPITALS =
  /(?<![\w-])(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)(?![\w-])|(?:MUST|SHALL)\p{Lo}|\p{Lo}(?:MUST|SHALL)/u
const TRANSLATED = /\b(?:DEBEN?|DEVEM?|DOIT|DOIVENT|MUSS)\b|必须|不得/
const COMMENTARY =
  /^[\d. ]*(?:introduction|overview|background|motivation|purpose|glossary|terminology|definitions|examples?|notes?|references|see also|contents|assumptions|key entities|dependencies|acknowledge?ments|authors|contributors)\b/i
const MENTION =
  /["“'‘][A-Za-z]+(?: [A-Za-z]+)?[,.]?["”'’]|`(?!MUST|SH|MAY)[^`]{1,200}`|\ban? (?:MUST|SHOULD|MAY|must)\b/g
const LOOSE =
  /\b(?:must|shall|should|may|ought|ha(?:s|ve) to|needs to|never|always|do not|don['’]t|required|recommended|prohibited|forbidden|allowed|permitted)\b/i
const LEGAL =
  /in no event|warrant(?:y|ies)|copyright|\blicense\b|\bI want\b|^\w+(?: not)?\W+(?:indicates|means|denotes)\b/i
const UNREAD = /^[\d. ]*(?:status of this|(?:full )?copyright|table of contents|intellectual property|change ?log)/i
const CRITERIA = /acceptance criteri|受け?入れ?(?:基準|条件)|验收标准/i
const LABEL =
  /^(?:`?\[.?\]`? +)?(?:\d+(?:\.\d+)+\.? +)?(?:\W?(?:[A-Z]+[-_])*[A-Z]+[-_]?\d[\d.]*[a-z]?\W?(?::| [—–-]|(?<=-\d+\]?|\d\.)(?= [A-Z][a-z])) +)?/
const BREAK =
  /(?<=[.!?]["')\]]?)(?<!\b(?:e\.g|i\.e|cf|vs|al|approx|Inc|Mrs?|Dr|Sec|Fig)\.|^(?:REQUIRED|OPTIONAL|[A-Z]+\d+)\.|[^.]\.\.\.)(?:[ \t\n]+(?=[^a-z\s(])|(?<=\.)(?<!etc\.)[ \t\n]+)|(?<=。)/g
const QUOTED_MESSAGE = /(?<=\s)["“]\w[^"“”]{1,200}["”]/g
const NEW_LINE_OPENS =
  /(?<![,:])\n(?=(?:\d[\d.]+ )?(?:The|When|While|If|Where|WHEN|WHILE|IF|WHERE|[A-Z][A-Z-]+-\d+:?) )/
const LOWER_LINE_OPENS =
  /\n(?<!(?:[,:]|\b(?:and|or|that|then)|^(?:when|while|if|where) (?:(?!shall|must).){1,200})\n)(?=(?:when|while|if|where) |(?:(?!and |or )[\w'-]+ ){1,5}(?:shall|must) )/im

/** Sentences that surely are requirements, and, marked as arguable, those that might be. */
export function scanProse(source: string, markdown: boolean): Clause[] {
  const paragraphs = withBlocks(
    demanding(paragraphsOf(source, markdown).filter(({ heading }) => !UNREAD.test(heading))),
  )
  const capitals = paragraphs.some(({ text }) => usesCapitals(text))
  const declared = capitals && paragraphs.some(({ text }) => isDeclaration(text))
  const lowerCase = capitals ? /\bshall\b/i : /\b(?:must|shall)\b(?!-)/i
  const clauses: Clause[] = []
  let leadIns: Paragraph[] = []
  for (const [place, paragraph] of paragraphs.entries()) {
    const { heading, bullet, kind } = paragraph
    const ptr = `/${slugOf(heading)}`
    if (kind && !(declared && kind === 'edge case')) {
      const level = kind === 'edge case' ? 'SHOULD' : 'MUST'
      clauses.push({ text: paragraph.text.replace(/\s+/g, ' '), level, ptr, line: paragraph.line, context: heading })
      continue
    }
    leadIns = leadIns.filter((leadIn) => bullet !== undefined && (leadIn.bullet ?? -1) < bullet)
    const leadIn = leadIns.map(({ text }) => text.slice(-400)).join(' ')
    const criterion = bullet !== undefined && CRITERIA.test(`${heading} ${leadIn}`)
    const completes = /\b(?:must|shall|should|may)(?: not)?:$/i.test(leadIn)
    const sentences = sentencesOf(paragraph)
    const stated = sentences.some(({ text }) => levelOf(text) !== undefined)
    // The first paragraph of a titled block, and a line such as "FR-001: …", bind without a keyword.
    const opensBlock = /^requirement:/i.test(heading) && paragraphs[place - 1]?.text === heading
    const named = !declared && !stated && (opensBlock || /^(?:N?FR|SC)-\d+[a-z]?:/.test(paragraph.text))
    const isDetail = leadIns.some(({ text }) => levelOf(text) !== undefined && /[:：]$/.test(text))
    const isTitle = (paragraphs[place + 1]?.bullet ?? -1) > (bullet ?? Infinity)
    const commentary = paragraph.outline.some((title) => COMMENTARY.test(title))
    const isEntry =
      bullet !== undefined &&
      !declared &&
      !isDetail &&
      !isTitle &&
      !commentary &&
      /\S+ \S+ \S|\p{Lo}{6}/u.test(paragraph.text)
    const first = clauses.length
    for (const [index, { text, line }] of sentences.entries()) {
      const words = text.replace(MENTION, ' ')
      const binding = CAPITALS.test(words) || (!declared && (lowerCase.test(words) || TRANSLATED.test(words)))
      const listed = criterion && !stated && index === 0 && leadIns.every((above) => above.bullet === undefined)
      const sure =
        (binding || listed || (named && index === 0)) &&
        !LEGAL.test(text) &&
        !/\?$|(?:must|shall|should|may)(?: not)?:$/i.test(text)
      const plausible =
        LOOSE.test(words) ||
        criterion ||
        completes ||
        isEntry ||
        /requirements?/i.test(paragraph.outline.join(' ')) ||
        isLabelled(paragraph)
      if (isDeclaration(text) || !(sure || plausible) || text.endsWith('?')) continue
      const context = `${heading} ${leadIn} ${stated ? '' : paragraph.text.slice(0, 600)}`
      const level = levelOf(words) ?? (completes ? levelOf(leadIn) : undefined) ?? 'MUST'
      clauses.push({
        text,
        level,
        ptr,
        line,
        context,
        arguable: !(sure || (completes && index === 0)),
      })
    }
    const own = clauses.slice(first)
    if (isEntry && own.every(({ arguable }) => arguable)) for (const clause of own) clause.entry = paragraph.line
    leadIns = [...leadIns, paragraph].slice(-8)
  }
  return clauses
}

function sentencesOf({ text, line }: Paragraph): { text: string; line: number }[] {
  const whole = text.replace(/\.(?<=^`[^`]+` \([^]{1,300}\.)\s+(?=(?:This|It) [A-Z]{3})/, ', ')
  // A no-break space holds the sentences of a quoted message together.
  const held = whole.replace(QUOTED_MESSAGE, (quote) => (levelOf(quote) ? quote : quote.replaceAll(' ', '\u00a0')))
  let offset = 0
  let at = line
  return held
    .split(BREAK)
    .flatMap(statementsOf)
    .map((part) => {
      const start = held.indexOf(part, offset)
      at += held.slice(offset, start).split('\n').length - 1
      offset = start
      return { text: part.replace(LABEL, '').replace(/\s+/g, ' ').trim(), line: at }
    })
    .filter((sentence) => /\p{L}/u.test(sentence.text))
}

/** Requirements that stand a line each, with no full stop between them. */
function statementsOf(sentence: string): string[] {
  const isSeveral = (text: string): boolean => text.split(/\b(?:shall|must)\b/i).length > 2
  if (!isSeveral(sentence)) return [sentence]
  return sentence
    .split(NEW_LINE_OPENS)
    .flatMap((part) => (isSeveral(part) && /^[a-z]|\w$/.test(part) ? part.split(LOWER_LINE_OPENS) : [part]))
}

function isLabelled({ text }: Paragraph): boolean {
  return /^.{0,8}[A-Z]+[-_]?\d/.test(text)
}

function isDeclaration(text: string): boolean {
  return /key ?words|"MUST/i.test(text) && /2119|BCP\s+14|interpreted\s+as/.test(text)
}

function usesCapitals(text: string): boolean {
  return !isDeclaration(text) && CAPITALS.test(text.replace(MENTION, ' '))
}

function slugOf(heading: string): string {
  return heading
    .toLowerCase()
    .split(/[^\p{L}\p{N}.]+/u)
    .map((word) => word.replace(/\.$/, ''))
    .filter(Boolean)
    .join('-')
}
