import type { SourceChange } from './signatures.js'

const TRAILER = /^(?:[\w-]{1,30}-by|Change-Id|Reviewed-on|PR-URL|git-svn-id|Cc):|^\(cherry picked from |^-{3,}$/i
const NO_CONTENT =
  /^\w{1,12}(?:\([^)]{0,40}\))?!?:|https?:\/\/\S+|\b(?:(?:fix|close|resolve)[sd]?|fixes|refs?):? ?#\d+|#\d+/gi
const QUOTED_PHRASE = /["'`]([A-Za-z][^"'`\n]{0,80} [^"'`\n]{2,80})["'`]/g

const FEWEST_WORDS = 6
const MOST_SIGNATURES = 30

/** A commit's message, less its trailers. */
export function messageAsRequest(message: string): string {
  const lines = message.split(/\r?\n/).filter((line) => !TRAILER.test(line))
  return lines.join('\n').trim() || 'Make the change that this code needs.'
}

export function withSignatures(request: string, signatures: readonly string[]): string {
  if (signatures.length === 0) return request
  const list = signatures.slice(0, MOST_SIGNATURES).map((signature) => `- ${signature}`)
  return [request, '', 'Use these names and signatures:', ...list].join('\n')
}

/** Why a request may say too little for any agent to pass, if it may. */
export function whyThin(message: string, sources: readonly SourceChange[], testText: string): string | undefined {
  const words = message.replace(NO_CONTENT, ' ').match(/[\p{sc=Han}\p{sc=Hangul}]|[\p{L}\p{N}][^\s]*/gu) ?? []
  if (words.length < FEWEST_WORDS) return `its message has under ${FEWEST_WORDS} words`
  const phrase = sources
    .flatMap(({ after }) => [...after.matchAll(QUOTED_PHRASE)].map(([, text = '']) => text))
    .find(
      (text) =>
        testText.includes(text) && !message.includes(text) && !sources.some(({ before }) => before.includes(text)),
    )
  return phrase && `its tests expect the new wording "${phrase}", which the message does not give`
}
