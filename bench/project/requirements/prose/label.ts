const CHECKBOX = /^`?\[(?:.?|![A-Z]+)\]`?\s+/
const LABEL =
  /^[[`(]?((?:[A-Z][A-Z\d]*[-_.])+\d+(?:\.\d+)*[a-z]?|(?:R|FR|NFR|AC|REQ)\d+(?:\.\d+)*)[\]`)]?(?:(?: \([^()\n]{1,60}\)| \[[^[\]\n]{1,30}\])?(?: ?[:.—–-] +| ?： *)| +(?=[A-Z\u3040-\u9fff]))/
const NOT_A_LABEL = /^(?:UTF|SHA|ISO|AES|RFC|CRC|TLS|HMAC|UCS|IEEE|X|[A-Z]\.\d)\b/
const OUTLINE_NUMBER = /^\d+(?:\.\d+)+\.? +(?=[A-Z])/

/** Splits a task box or alert mark, an outline number and a label such as `AUTH-001:` from the words after them. */
export function splitLabel(text: string): { label?: string; rest: string } {
  const rest = text.replace(CHECKBOX, '').replace(OUTLINE_NUMBER, '')
  const match = LABEL.exec(rest)
  const subject = match && /^(?:MUST|SHALL|SHOULD|MAY)\b/.test(rest.slice(match[0].length)) && !match[0].includes(':')
  if (!match || subject || NOT_A_LABEL.test(match[1] ?? '')) return { rest }
  return { label: match[1], rest: rest.slice(match[0].length) }
}
