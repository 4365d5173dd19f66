export interface Sentence {
  /** On one line. */
  text: string
  line: number
}

const BOUNDARY = /[.!?]["'”’)\]]{0,3}(?=\s)|[。！？]|\n/g
const ABBREVIATION =
  /(?:^|[\s(["])(?:e\.g|i\.e|eg|ie|cf|vs|viz|approx|resp|incl|sec|sect|fig|al|mrs?|dr|a\.k\.a|w\.r\.t)\.$/i
/** These end a sentence only when a capital follows. */
const WEAK_END = /(?:\b(?:etc|max|min|no|inc|ltd)|\.\.|\b[a-z]\.[a-z])\.$|["'”’)\]!?]$/i
const KEYWORD_NEXT = /^(?:MUST|SHALL|SHOULD|MAY)\b/
const KEYWORD_ALONE = /^(?:REQUIRED|RECOMMENDED|OPTIONAL|NOT RECOMMENDED)\.$/
const MODAL = /\b(?:must|shall|should|may)\b/i
const OPENER =
  /^(?:The|When|While|If|Where|An?|Each|Every|All|WHEN|WHILE|IF|WHERE|THE|\[?[A-Z]+(?:[-_][A-Z]+)*[-_]\d+\]?:?|(?:R|FR|NFR|AC|REQ)\d+[.:]) /
const SUBJECT_AND_MODAL =
  /^[A-Z][a-z]+ (?:(?!and|or|but|that|which|it|they)[\w-]+ ){0,2}(?:must|shall|should|MUST|SHALL|SHOULD|MAY) /
const CONDITION = /(?:when|while|if|where) [^.]{3,200}?(?:,|\sthen|(?=\sthe ))\s+/
const SUBJECT =
  /(?!(?:of|to|in|on|for|by|with|as) )(?:(?!(?:and|or|but|so|that|which|it|they|when|while|if|where|unless|because) )[\w'-]+ ){1,5}/
/** A whole EARS clause, which is all that marks a new requirement where nobody types capitals or full stops. */
const BARE_CLAUSE = new RegExp(`^(?:${CONDITION.source})?${SUBJECT.source}(?:shall|must|should)\\b`, 'i')
const OUTLINE_NUMBER = /^\d+(?:\.\d+)+\.? (?=\S)/
const NUMBER_ALONE = /^(?:\d+(?:\.\d+)+|[A-Z]+-?\d+)\.$/
const QUOTATION = /(?<![^\s(])(?:"[^\s"][^"]{0,200}"|“[^“”]{1,200}”)(?!\w)/g
const DANGLING =
  /(?:[,:(]|\b(?:an?|the|of|to|in|on|for|and|or|by|with|that|from|as|is|are|be|any|all|not|then|must|shall|sections?|version))$/i

/** Replaces what code spans hold with as many x's, so that their dots and keywords do not count. */
export function maskCode(text: string): string {
  return text.replace(/`[^`]{1,200}`/g, (span) =>
    // A keyword in backticks is still a keyword, and `this' is how old RFCs quote.
    /^`(?:MUST|SHALL|SHOULD|MAY)(?: NOT)?`$|^`[\w -]+'\W/.test(span) ? span : `\`${'x'.repeat(span.length - 2)}\``,
  )
}

/** A full stop within a quoted message, as in "Wrong code. Try again.", ends no sentence. */
function maskQuotedStops(text: string): string {
  return text.replace(QUOTATION, (quote) => (MODAL.test(quote) ? quote : quote.replace(/[.!?](?=\s)/g, ',')))
}

/** Splits a unit into sentences. A line that states a requirement ends one even without a full stop. */
export function splitSentences(text: string, lines: readonly number[]): Sentence[] {
  const masked = maskQuotedStops(maskCode(text))
  const isLoose = !/[.!?:;,]["'”’)\]]*$/.test(text) || text.split('\n').every((line) => /\bshall\b/i.test(line))
  const sentences: Sentence[] = []
  let start = 0
  let row = 0
  let scanned = 0
  let hasModal = false
  const endAt = (end: number): void => {
    const raw = text.slice(start, end)
    const first = row + lineBreaksIn(raw.slice(0, raw.length - raw.trimStart().length))
    if (raw.trim() !== '') sentences.push({ text: unwrap(raw), line: lines[first] ?? lines[0] ?? 1 })
    row += lineBreaksIn(raw)
    start = end
    hasModal = false
  }
  for (const { 0: mark, index } of masked.matchAll(BOUNDARY)) {
    const end = index + mark.length
    hasModal ||= MODAL.test(masked.slice(scanned, end))
    scanned = end
    const before = masked.slice(Math.max(start, end - 24), end).trim()
    const after = masked.slice(end, end + 300).trimStart()
    if (mark !== '\n') {
      if (endsSentence(before, after)) endAt(end)
    } else if (hasModal && opensRequirement(before, after, isLoose || /^\s*[a-z]/.test(text.slice(start, start + 9)))) {
      endAt(end)
    }
  }
  endAt(text.length)
  return sentences
}

function endsSentence(before: string, after: string): boolean {
  if (NUMBER_ALONE.test(before) || ABBREVIATION.test(before) || KEYWORD_ALONE.test(before)) return false
  if (/\bNo\.$/.test(before) && /^\d/.test(after)) return false
  if (/(?:\bsee|\band|\bby|\b(?:Mrs?|Dr)\.|^) ?[A-Z]\.$/.test(before)) return false
  return !WEAK_END.test(before) || !(/^[a-z(]/.test(after) || KEYWORD_NEXT.test(after))
}

/**
 * Whether a line starts a new requirement. A lower-case line can only when `loose`; otherwise it continues a wrapped
 * sentence.
 */
function opensRequirement(before: string, after: string, loose: boolean): boolean {
  if (DANGLING.test(before)) return false
  const opening = after.replace(OUTLINE_NUMBER, '')
  return OPENER.test(opening) || SUBJECT_AND_MODAL.test(opening) || (loose && BARE_CLAUSE.test(opening))
}

/** Joins wrapped lines. A word that was broken at its hyphen or slash gets no space. */
function unwrap(text: string): string {
  return text
    .replace(/(?<=\w[-/])\n[ \t]*(?!(?:and|or)\s)(?=\w)/g, '')
    .replace(/\s+/g, ' ')
    .trim()
}

function lineBreaksIn(text: string): number {
  return text.split('\n').length - 1
}
