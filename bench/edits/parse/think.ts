const TAG = /<(\/?)(?:think|thinking|thought|reasoning)(?: \w{1,20}="[^"]{0,80}")?>/gi
const LONGEST_SPAN = 200

export interface ThinkTag {
  /** `pair` opens and closes on one line, and so hides no block. */
  kind: 'open' | 'close' | 'pair'
  /** It stands inside a sentence, so it may only be mentioned. */
  inSentence: boolean
  /** What follows it on its line. */
  rest: string
}

/** The last reasoning tag on a line, leaving out any in backticks. */
export function lastThinkTag(line: string): ThinkTag | undefined {
  if (!line.includes('<')) return undefined
  const tags = [...line.matchAll(TAG)].filter(({ index }) => !isQuoted(line, index))
  const tag = tags.at(-1)
  if (!tag) return undefined
  const [before, rest] = [line.slice(0, tag.index), line.slice(tag.index + tag[0].length)]
  const kind = tag[1] === '' ? 'open' : tags.at(-2)?.[1] === '' ? 'pair' : 'close'
  const inSentence =
    before.trim() !== '' && (kind === 'open' ? rest.trim() !== '' && !/^\w/.test(rest) : before.endsWith(' '))
  return { kind, inSentence, rest }
}

/** The tag opens a code span, or ends one that a tag opened: `<think></think>`. */
function isQuoted(line: string, at: number): boolean {
  const before = line.slice(Math.max(0, at - LONGEST_SPAN), at)
  return /(?:^|[^`\w])`(?:<\w+>[^`]*)?$/.test(before) && line.slice(at, at + LONGEST_SPAN).includes('`')
}
