import type { Level } from '../checklist.js'
import { instructionVerbs } from '../verbs.js'
import { maskCode } from './sentences.js'

const CONNECTIVE =
  /^(?:(?:Therefore|Thus|However|Additionally|Furthermore|Moreover|Also|Similarly|Likewise|Finally|Consequently|That is|In addition|In particular|As a result), |Note(?: that|:) )/i
const LIST_ENDING = /(?:[;,] (?:and|or)|[;,])$/
const KEYWORD =
  /(?<![\w"`-])(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL|must|shall|should|NOT)(?![\w"`'’-])/g
const KEYWORD_CELL = /(?:^| \| )(?:MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)( NOT)?(?= \| |$)/
const EARS_WORD = /\b(?:WHEN|WHILE|WHERE|IF|THEN|THE|GIVEN)\b/g
const FINITE_VERB = /\b(?:must|shall|should|may)\b|^(?:\S+ ){1,3}(?:is|are|has|have|can|will|of)\b/i
const OPENS_WITH_CLAUSE =
  /^(?:if|when|whenever|while|where|unless|after|before|once|upon|until|given|for|on|in|to|during|because|since|although|otherwise)\b/i
const COMMON_OPENER =
  /^(?:an?|the|this|these|that|those|it|its|they|there|each|every|all|any|no|only|both|such|other|some)\b|^[a-z]+(?:s|ing|ed|ly)\b/i
const OPENINGS: Record<Level, string> = {
  MUST: 'Ensure that',
  SHALL: 'Ensure that',
  SHOULD: 'Check that',
  MAY: 'Allow that',
}

/**
 * Words a requirement as an instruction. Nothing is cut or moved, so every negation and condition survives; the
 * keyword becomes "will", which agrees with any subject.
 */
export function toImperative(sentence: string, level: Level): string {
  const text = sentence.replace(CONNECTIVE, '').replace(LIST_ENDING, '')
  const bare = /^(?:must|shall|should) (not )?(?=[a-z])/i.exec(text)
  if (bare) return closed(capitalized(`${bare[1] ? 'do not ' : ''}${plainKeywords(text.slice(bare[0].length), level)}`))
  const cell = KEYWORD_CELL.exec(text)
  if (cell)
    return closed(
      `${cell[1] ? 'Do not support' : 'Support'} ${text.replace(cell[0], ' ').replace(/^ | (?= )| $/g, '')}`,
    )
  if (isInstruction(text)) return closed(capitalized(text))
  const clause = plainKeywords(text, level)
  const comma = OPENS_WITH_CLAUSE.test(clause) ? ',' : ''
  const opensPlainly = /^(?:[A-Z][a-z]+|A)[ ,]/.test(clause) && (comma !== '' || COMMON_OPENER.test(clause))
  const continued = opensPlainly ? clause.charAt(0).toLowerCase() + clause.slice(1) : clause
  return closed(`${OPENINGS[level]}${comma} ${continued}`)
}

function isInstruction(text: string): boolean {
  if (/^(?:never|always|do not|don['’]t) /i.test(text)) return true
  const verb = /^[A-Za-z][a-z]+(?= |$)/.exec(text)?.[0].toLowerCase() ?? ''
  return instructionVerbs.has(verb) && !FINITE_VERB.test(maskCode(text))
}

function plainKeywords(text: string, level: Level): string {
  const masked = maskCode(text)
  const own = level === 'SHOULD' ? /^should$/i : /^(?:must|shall)$/i
  const outsideCode = (word: string, index: number): boolean => masked.startsWith(word, index)
  const opensClause = (index: number): boolean => index === 0 || text.endsWith(', ', index)
  return text
    .replace(EARS_WORD, (word, index: number) => (outsideCode(word, index) ? word.toLowerCase() : word))
    .replace(KEYWORD, (word, index: number) => {
      if (!outsideCode(word, index)) return word
      // "Should the link fail" is a condition.
      const inverted = word === 'should' && opensClause(index) && /^should (?:the|an?|it) /.test(text.slice(index))
      return own.test(word) && !inverted ? 'will' : word.toLowerCase()
    })
}

function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

function closed(text: string): string {
  return /[.:!。]["')]?$/.test(text) ? text : `${text}.`
}
