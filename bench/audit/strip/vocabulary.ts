import { stemmer } from 'stemmer'

/** Words that carry no intent of their own: grammar, and the frame of an EARS sentence. */
const EMPTY_WORDS = new Set(
  `a an the and or but nor not no of to in on at by for from with without into onto as is are was were be been being it its
  this that these those they them their there then than so such if when while where which who whose what shall should must
  may will can could would do does has have had each every any all only also both either neither other same over under
  after before via per eg ie etc system`.split(/\s+/),
)

const SHORTEST_ABBREVIATION = 3
const SHARED_ROOT = 5

/** The words of prose or of an identifier in any case style, in lower case. */
export function wordsOf(text: string): string[] {
  return (text.match(/\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  )
}

export function contentWordsOf(text: string): string[] {
  return wordsOf(text).filter((word) => word.length > 1 && !EMPTY_WORDS.has(word))
}

export function stemsOf(text: string): Set<string> {
  return new Set(contentWordsOf(text).map(stemOf))
}

export function stemOf(word: string): string {
  return stemmer(word.replace(/(?<=..)(?<!s)s$/, ''))
}

/** Returns a test for text that repeats a word of these sources: inflected, abbreviated or run into another word. */
export function echoTest(sources: readonly string[]): (text: string) => boolean {
  const words = [...new Set(sources.flatMap(contentWordsOf))]
  const stems = new Set(words.map(stemOf))
  const echoes = (word: string): boolean =>
    stems.has(stemOf(word)) ||
    words.some(
      (known) =>
        (word.length >= SHORTEST_ABBREVIATION && known.startsWith(word)) ||
        (known.length >= SHARED_ROOT && (word.includes(known) || word.startsWith(known.slice(0, SHARED_ROOT)))),
    )
  const answers = new Map<string, boolean>()
  return (text) =>
    contentWordsOf(text).some((word) => {
      const answer = answers.get(word) ?? echoes(word)
      answers.set(word, answer)
      return answer
    })
}

/** The largest share of the requirement's words that one sentence of a reconstruction repeats. */
export function wordOverlap(requirement: string, reconstruction: string): number {
  const wanted = [...stemsOf(requirement)]
  const shareIn = (text: string, stems: string[]): number => {
    const found = stemsOf(text)
    return stems.length === 0 ? 0 : stems.filter((stem) => found.has(stem)).length / stems.length
  }
  // A requirement of several sentences can only be repeated by as many.
  const span = sentencesOf(requirement).length
  const sentences = sentencesOf(reconstruction)
  return sentences.reduce((most, _, at) => Math.max(most, shareIn(sentences.slice(at, at + span).join(' '), wanted)), 0)
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s+(?=\p{Lu})|\n(?=[ \t]*(?:[-*]|\d+[.)]) )/u).filter((part) => /\p{L}/u.test(part))
}
