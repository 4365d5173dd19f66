const TAG = /<(\/?)(?:think|thinking|thought|reasoning)>/gi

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
  const fenced = line.includes('```')
  const tags = [...line.matchAll(TAG)].filter(({ index }) => line[index - 1] !== '`' || fenced)
  const tag = tags.at(-1)
  if (!tag) return undefined
  const [before, rest] = [line.slice(0, tag.index), line.slice(tag.index + tag[0].length)]
  const kind = tag[1] === '' ? 'open' : tags.at(-2)?.[1] === '' ? 'pair' : 'close'
  const inSentence = before.trim() !== '' && (kind === 'open' ? rest.trim() !== '' : before.endsWith(' '))
  return { kind, inSentence, rest }
}
