const CODE_FILE = String.raw`[\w/.@[\]-]{1,200}\.(?:[cm]?[jt]sx?|py|go|rs|java|kts?|swift|rb|php|cs|[ch](?:pp)?|cc|sql|sh|ps1|vue|svelte|astro|dart|exs?|scala|lua|zig|tf|hs|ino)`
const CITED_LINES = String.raw`(?:${CODE_FILE}(?::|#L)\d[\d,–L -]{0,30}(?<=\d))`
const CITATION = new RegExp(String.raw`(?<![\w/.@[\]-])(?:${CITED_LINES}|(?![A-Z]\w+\.js\b)${CODE_FILE}\b)`)
const LOOSE_LINES = new RegExp(String.raw` (?:(?:at|in|see) )?\`?${CITED_LINES}\`?`, 'g')
const LABELS =
  'notes?|nb|rationale|why|status|evidence|source|code|impl|implementation|implemented|tests?|tested|verified|verification|verify|refs?|references?|see|see also|drift|gap|todo|lld|traces?|location|files?|covered by|satisfied by'
const LABELLED = new RegExp(
  String.raw`^[*_>(\s]{0,4}(?:(?:${LABELS})[*_]{0,2}(?::| [—–-] )|(?:implemented|verified|tested|covered|superseded) (?:in|by|at|via|as)\b|see\b|not (?:yet )?implemented)`,
  'i',
)
const FIELD = /^[-*+] [*_`]{0,2}(?:status|code|source|location|files?)[*_`]{0,2}:/i
const HOW_BUILT = /\w\(\)|\b(?:implemented|verified|tested|done|partial|planned|deferred|todo)\b/i
const ASIDE =
  /^\((?:[Ss]ee |cf\. |per [A-Z]+-[A-Z\d]|[Ff]ormerly |[Cc]urrently |[Ss]upersede[sd] |(?:[Ii]mplemented|[Vv]erified|[Tt]ested) (?:in|by) |[Nn]ote: )/
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|cf|etc))[.!?][)"'`”*_]{0,2}(?= )/g

/** Whether a sentence or a sub-item comments on a requirement, rather than stating part of it. */
export function isNote(text: string): boolean {
  const bare = text.replace(/^[-*+] /, '')
  return LABELLED.test(bare) || /^(?:> |\*[^*].*\*$|_.*_$)/.test(bare) || isOnlyCitation(bare)
}

/** Whether an item that is labelled like a note can be a part of an answer or a record: `- Status: 201`. */
export function isField(item: string): boolean {
  return FIELD.test(item) && !CITATION.test(item) && !HOW_BUILT.test(item)
}

/** The requirement alone. Notes and citations tell how it was built, which a blind run must not learn. */
export function withoutNotes(text: string): string {
  const plain = withoutAsides(text.replace(/<!--.{0,2000}?-->/g, '').replace(/(?<=\.)<br ?\/?>/g, ' '))
  const ends = [...plain.matchAll(SENTENCE_END)].map((match) => match.index + match[0].length)
  const noteStart = ends.find((end) => opensNote(plain.slice(end + 1)))
  const statement = withoutTrailingCitation(plain.slice(0, noteStart)).replace(LOOSE_LINES, '').trim()
  return statement === '' ? text : statement
}

function opensNote(rest: string): boolean {
  return isNote(rest) || /^(?:[—–→✅✓⚠]|--? |\(.*\)\.?$|\[.*[\])]$)/u.test(rest)
}

function isOnlyCitation(text: string): boolean {
  return CITATION.test(text) && !/[a-z]{2} [a-z]{2,} [a-z]{2}/i.test(text) && !/\b(?:shall|must|should)\b/i.test(text)
}

function withoutTrailingCitation(text: string): string {
  const cut = [...text.matchAll(/ (?:[—–→]|--?|->) |; | \[(?=[^\]]{1,300}\]\.?$)/g)].find(({ 0: mark, index }) => {
    const rest = text.slice(index + mark.length).trim()
    // The requirement itself may continue after a semicolon or a bracket, so a note there must also cite a file.
    if (/[;[]/.test(mark)) return LABELLED.test(rest) && CITATION.test(rest)
    return LABELLED.test(rest) || isOnlyCitation(rest)
  })
  return text.slice(0, cut?.index)
}

/** Drops the parentheses that are set in italics, that cite code, or that open like a note. */
function withoutAsides(text: string): string {
  let kept = ''
  let from = 0
  for (const [open, close] of outerParentheses(text)) {
    const inside = text.slice(open, close)
    const italic = /[*_]/.test(text.charAt(open - 1)) && text.charAt(close) === text.charAt(open - 1)
    // In mid-sentence, a bare file name is as likely part of what is required.
    const placed = /[\w\]]\/[\w[]|\w(?::|#L)\d/.test(inside) || /^\.?\s*$/.test(text.slice(close))
    const cites = placed && CITATION.test(inside) && !/^\((?:e\.g|i\.e|such as|for example)/.test(inside)
    if (!italic && !(text.charAt(open - 1) === ' ' && (cites || ASIDE.test(inside)))) continue
    kept += text.slice(from, open - 1).trimEnd()
    from = italic ? close + 1 : close
  }
  return kept + text.slice(from)
}

function outerParentheses(text: string): [open: number, close: number][] {
  const spans: [number, number][] = []
  const opened: number[] = []
  for (const { 0: mark, index } of text.matchAll(/`[^`]{0,300}`|[()]/g)) {
    if (mark === '(') opened.push(index)
    const open = mark === ')' ? opened.pop() : undefined
    if (open !== undefined && opened.length === 0) spans.push([open, index + 1])
  }
  return spans
}
