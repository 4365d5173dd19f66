import type { Force, Level } from '../found-requirement.js'
import { maskCode } from './sentences.js'

/** Which lower-case words state a requirement: none, "must" and "shall", "should" too, or even "may". */
export type Leniency = 'capitals' | 'firm' | 'advice' | 'any'

/** For use within a pattern. */
export const KEYWORD_NAMES = 'MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL'

const ANY_CAPITALS = new RegExp(KEYWORD_NAMES)
/** Scripts that put no spaces between words, or none round a foreign one. For use within a pattern. */
export const UNSPACED: string = String.raw`[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]`
const CAPITALS = new RegExp(
  String.raw`(?<![\w-])(?:${KEYWORD_NAMES})(?![\w-])|(?<=${UNSPACED})(?:MUST|SHALL|SHOULD)|(?:MUST|SHALL|SHOULD)(?=(?: ?NOT)?${UNSPACED})`,
  'g',
)
/** The same keywords in other languages. */
const TRANSLATED: [RegExp, Level][] = [
  [
    /(?<!\p{L})(?:DEBE(?:N|R[ÁA]N?)?|DEVE(?:M|RÁ|RÃO)?|DOI(?:T|VENT)|MUSS|MÜSSEN|ДОЛЖ(?:ЕН|Н[АОЫ]))(?!\p{L})|必[须須](?!项|項|\p{sc=Hiragana})|不得(?!不)|[应應][当當]|(?:なければ|ては)な(?:らない|りません)/u,
    'MUST',
  ],
  [/(?<!\p{L})(?:DEBERÍAN?|DEVERIAM?|DEVRAI(?:T|ENT)|SOLLTEN?)(?!\p{L})|[应應][该該]/u, 'SHOULD'],
]
/** "Should the link fail" and "should one decide" are conditions. */
export const INVERTED_SHOULD: RegExp =
  /\b[Ss]hould(?= (?:the|an?|it|one|I|you|we|they|he|she|there|this|that|these|those|any|(?:any|some)(?:one|body|thing)|your|their|its) )/g
const QUOTED = /["“'‘](?:must|shall|should|may|required|(?:not )?recommended|optional)(?: not)?[,.]?["”'’]/gi
const NAMED = /\b(?:an?|words?|keywords?|term) `?(?:MUST|SHOULD|MAY|SHALL)\b|\bMAY \d{4}\b|\b[Aa] must\b/g
const FIRM = /\b(?:must(?:n['’]t)?(?!-)|(?:is|are) (?:required to|prohibited|forbidden|not (?:allowed|permitted)))\b/i
const COMMAND = /^(?:Never|Always|Do not|Don['’]t) [a-z]/
const ADVICE = /(?<!^)\b(?:should(?:n['’]t)?(?!-)|ought to|(?:is|are) (?:not )?recommended)\b/i
const NEED = /\b(?:needs to|has to|have to)\b/
const DEFINES_KEYWORDS = /\b(?:RFC[ -]?(?:2119|8174)|BCP ?14)\b|\binterpreted as (?:described|defined)\b/i

/** The keywords that a sentence uses, as against those that it only mentions. */
function usedWords(sentence: string): string {
  return maskCode(sentence).replace(QUOTED, 'word').replace(NAMED, 'word').replace(INVERTED_SHOULD, 'if')
}

export function hasCapitalKeyword(sentence: string): boolean {
  return forceOf(sentence, 'capitals') !== undefined
}

/** Whether this is the sentence by which a spec adopts RFC 2119. */
export function definesKeywords(sentence: string): boolean {
  if (!DEFINES_KEYWORDS.test(sentence)) return false
  return /\bkey ?words\b/i.test(sentence) || new Set(sentence.match(CAPITALS)).size >= 3
}

/** How strongly a sentence binds; undefined when it states no requirement. */
export function forceOf(sentence: string, leniency: Leniency): Force | undefined {
  if (leniency === 'capitals' && !ANY_CAPITALS.test(sentence)) return undefined
  if (/[?？]$/.test(sentence) || definesKeywords(sentence)) return undefined
  const words = usedWords(sentence)
  const capitals = new Set(words.replaceAll('NOT REQUIRED', 'OPTIONAL').match(CAPITALS))
  if (capitals.has('MUST') || capitals.has('REQUIRED')) return { level: 'MUST', confidence: 'high' }
  if (capitals.has('SHALL')) return { level: 'SHALL', confidence: 'high' }
  if (capitals.has('SHOULD') || capitals.has('RECOMMENDED')) return { level: 'SHOULD', confidence: 'high' }
  if (capitals.size > 0) return { level: 'MAY', confidence: 'high' }
  return leniency === 'capitals' ? undefined : lowerCaseForce(words, leniency)
}

function lowerCaseForce(words: string, leniency: Leniency): Force | undefined {
  if (/\bshall\b/i.test(words)) return { level: 'SHALL', confidence: 'high' }
  const translated = TRANSLATED.find(([pattern]) => pattern.test(words))?.[1]
  if (translated === 'MUST' || (translated && leniency !== 'firm')) return { level: translated, confidence: 'medium' }
  if (FIRM.test(words) || COMMAND.test(words)) return { level: 'MUST', confidence: 'medium' }
  if (leniency === 'firm') return undefined
  if (ADVICE.test(words) || words.startsWith('Should ')) {
    return { level: 'SHOULD', confidence: 'medium' }
  }
  if (leniency === 'advice') return undefined
  if (NEED.test(words) || /\bmay not\b/.test(words)) return { level: 'MUST', confidence: 'low' }
  return /\bmay\b/.test(words) ? { level: 'MAY', confidence: 'low' } : undefined
}
