import { tryParseJson } from '../files/index.js'

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

const MOST_CANDIDATES = 50

/** The JSON values in a model's reply, likeliest answer first, looking past its thinking, fences and prose. */
export function jsonValuesIn(reply: string): unknown[] {
  const whole = tryParseJson(reply)
  if (whole !== undefined) return [whole]
  const answer = withoutThinking(reply).trim()
  const unfenced = /^```\w*\n([^]*)```$/.exec(answer)?.[1] ?? answer
  const alone = tryParseJson(unfenced)
  if (alone !== undefined) return [alone]
  // A model that drafts and then corrects itself ends with its answer.
  return bracketedSpans(answer)
    .toReversed()
    .map(tryParseJson)
    .filter((value) => value !== undefined)
}

/** What a model said after the reasoning that some servers leave in its reply. */
export function withoutThinking(reply: string): string {
  const opens = /^\s*<(?:think|thinking|thought|reasoning)>/i.test(reply)
  // Some chat templates write the opening tag themselves, so only the closing one arrives.
  const end = (opens ? /<\/(?:think|thinking|thought|reasoning)>/i : /(?:^|\n)<\/think>|<\/think>\r?\n/).exec(reply)
  if (end) return reply.slice(end.index + end[0].length)
  return opens ? '' : reply
}

/** The outermost bracketed parts that start as JSON would. What lies inside a cut-off value is never one of them. */
function bracketedSpans(text: string): string[] {
  const spans: string[] = []
  const opening = /\{\s*["}]|\[\s*[[\]{"\d-]/g
  for (let found = opening.exec(text); found && spans.length < MOST_CANDIDATES; found = opening.exec(text)) {
    opening.lastIndex = closingIndex(text, found.index)
    spans.push(text.slice(found.index, opening.lastIndex))
  }
  return spans
}

function closingIndex(text: string, start: number): number {
  let depth = 0
  let quoted = false
  for (let index = start; index < text.length; index++) {
    const character = text[index]
    if (character === '"') quoted = !quoted
    else if (quoted) index += Number(character === '\\')
    else if (character === '{' || character === '[') depth++
    else if ((character === '}' || character === ']') && --depth === 0) return index + 1
  }
  return text.length
}
