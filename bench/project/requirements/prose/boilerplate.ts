const NUMBER = /^(?:(?:appendix|annex) [a-z]\b|[a-z](?:\.\d+)+|\d+(?:\.\d+)*)[.:]? +/i
const BOILERPLATE =
  /^(?:status of this (?:memo|document)|(?:full )?copyright(?: notice| statement| and licen[sc]e(?: notice)?)?|table of contents|(?:normative|informative) references|(?:author|editor)(?:'s|s'|s)? address(?:es)?|intellectual property(?: statement| rights)?|disclaimer of validity|change ?log|revision history)$/i
/** Boilerplate in most documents; in a protocol's, "Acknowledgments" can be about packets. */
const DOUBTFUL = /^(?:contents|acknowledge?ments?|contributors)$/i
const COMMENTARY =
  /^(?:introduction|abstract|overview|background|motivation|glossary|terminology|examples?|notes?|faq|references|licen[sc]e|project description|alternatives|future|purpose|assumptions|key entities|dependencies)\b/i
const EDGE_CASES =
  /^(?:edge cases?|casos (?:límite|de borde|extremos)|エッジケース|边[界缘]情况|邊[界緣]情況)(?: ?(?:[(（&/]|and ).*)?:?$/i
const CRITERIA =
  /\b(?:acceptance|success) criteri(?:a|on)\b|\bacceptance scenarios\b|crit[eé]rios de ace(?:pt|it)a|critères d.acceptation|(?:akzeptanz|abnahme)kriterien|критерии при[её]мки|(?:수용|인수|승인) 기준|受け?入れ?(?:基準|条件)|验收标准|驗收標準/i
const REQUIREMENTS =
  /^(?:(?:non-?)?functional |system |product |business |security |performance |technical |user |core )?requirements(?: \(.{1,30}\))?:?$/i
const ONE_REQUIREMENT = /^(?:conditional )?requirement [\d.]+$/i
const LEGAL =
  /\bin no event shall\b|\bwithout warrant(?:y|ies)\b|\babove copyright notice\b|\bBSD License text\b|\bexcept in compliance with the License\b|\bALL WARRANTIES\b/i
const LEGEND =
  /^(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)(?: NOT)?\W{1,4}(?:[Ii]ndicates|[Mm]eans|[Dd]enotes|This (?:word|phrase))\b/
const USER_STORY = /^(?:(?:User Story|Objective|Story)[^:]{0,12}: *)?As an? .{1,200}\bI (?:want|need|would like)\b/i

export type SectionKind =
  | 'boilerplate'
  | 'doubtful'
  | 'commentary'
  | 'criteria'
  | 'edge-cases'
  | 'requirements'
  | 'one-requirement'
  | 'body'

export function sectionKind(headings: readonly string[]): SectionKind {
  const titles = headings.map(withoutNumber)
  const own = titles.at(-1) ?? ''
  if (BOILERPLATE.test(own) || titles.some((title) => /^change ?log$/i.test(title))) return 'boilerplate'
  if (DOUBTFUL.test(own)) return 'doubtful'
  if (COMMENTARY.test(own)) return 'commentary'
  if (EDGE_CASES.test(own)) return 'edge-cases'
  if (titles.some(namesCriteria)) return 'criteria'
  if (ONE_REQUIREMENT.test(own)) return 'one-requirement'
  return titles.some((title) => REQUIREMENTS.test(title)) ? 'requirements' : 'body'
}

/** Whether a heading, or a short line that stands for one, opens a list of acceptance criteria. */
export function namesCriteria(title: string): boolean {
  return title.length < 60 && CRITERIA.test(title)
}

/** Licence terms, user stories and legends use a requirement's words without being one. */
export function isBoilerplate(sentence: string): boolean {
  return LEGAL.test(sentence) || LEGEND.test(sentence) || USER_STORY.test(sentence)
}

export function withoutNumber(heading: string): string {
  return heading.replace(NUMBER, '')
}
