const MODAL = /\b(?:shall|must|should)\b[*_]{0,2}( [*_]{0,2}(?:not|never|neither|at no time)\b[*_]{0,2})?/gi

/** Whether all that a requirement asks for is an absence, which no line of code can carry a tag for. */
export function isNegative(text: string): boolean {
  const modals = [...text.matchAll(MODAL)]
  if (modals.length === 0)
    return /\b(?:never|does not|do not)\b/i.test(text) && !/^(?:when|if|while|where)\b/i.test(text)
  return modals.every(
    ({ 1: negation, index }) => negation !== undefined || /(?:^|, )no [^,]*$/i.test(text.slice(0, index)),
  )
}

/** A draft unwanted-behaviour requirement, whose response is something that code can be tagged for. */
export function companionFor(text: string): string {
  const [first] = text.matchAll(MODAL)
  const response = 'then the system shall stop and report the violation.'
  if (!first?.[1]) return `If an operation would break the rule "${text.replace(/\.$/, '')}", ${response}`
  const [forbidden = ''] = text
    .slice(first.index + first[0].length)
    .trim()
    .split(/[.;](?:\s|$)/, 1)
  return `If ${forbidden.startsWith('be ') ? 'anything' : 'an operation'} would ${forbidden}, ${response}`
}
