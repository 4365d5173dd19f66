import { expect, test } from 'vitest'
import { actionFor, classify, needsRerun, verdictOf, type Vote } from './classify.js'
import { companionFor, isNegative } from './negative.js'

const VOTES: Record<string, Vote> = { '=': 'agrees', x: 'drifts:1', y: 'drifts:2', z: 'drifts:3' }
const votesOf = (word: string) => word.split('').map((letter) => VOTES[letter])
const words = (length: number): string[] =>
  length === 0 ? [''] : words(length - 1).flatMap((word) => Object.keys(VOTES).map((letter) => word + letter))
const times = (word: string, letter: string) => word.split(letter).length - 1

/** The rule as it is stated: three alike decide; two to one runs at five, where four decide. */
function stated(word: string): string {
  const first = word.slice(0, 3)
  const winner = Object.keys(VOTES).find(
    (letter) => times(first, letter) === 3 || (times(first, letter) === 2 && times(word, letter) >= 4),
  )
  return winner === undefined ? 'inconsistent' : winner === '=' ? 'agrees' : 'drifts'
}

function settled(word: string) {
  const first = votesOf(word.slice(0, 3))
  return needsRerun(first) ? verdictOf(votesOf(word), first) : verdictOf(first)
}

const TABLE: Record<string, Record<string, string>> = {
  agrees: { agrees: 'BD-COHERENT', drifts: 'B-ONLY-DRIFT', inconsistent: 'INCONSISTENT-BLIND' },
  drifts: { agrees: 'A-ONLY-DRIFT', drifts: 'BIDIRECTIONAL-DRIFT', inconsistent: 'INCONSISTENT-BLIND' },
  inconsistent: { agrees: 'INCONSISTENT-BLIND', drifts: 'INCONSISTENT-BLIND', inconsistent: 'INCONSISTENT-BLIND' },
}

test('every combination of five A votes and five B votes gets the class in the table', () => {
  const sides = words(5).map((word) => ({ word, got: settled(word), wanted: stated(word) }))
  expect(sides).toHaveLength(4 ** 5)
  const wrong = sides.flatMap((a) =>
    sides.filter((b) => classify(a.got, b.got) !== TABLE[a.wanted][b.wanted]).map((b) => [a.word, b.word]),
  )
  expect(wrong.slice(0, 5)).toEqual([])
})

test('exactly the two-to-one splits of three are run again', () => {
  for (const word of words(3)) expect(needsRerun(votesOf(word)), word).toBe(new Set(word).size === 2)
})

test.each([
  ['x', false, 'drifts'],
  ['=x', true, 'inconsistent'],
  ['==xx', false, 'inconsistent'],
  ['====x', false, 'agrees'],
  ['===xx', false, 'inconsistent'],
  ['xxxxxxxx==', false, 'drifts'],
  ['xxxxxxx===', false, 'inconsistent'],
])('at other sizes, %s: rerun %s, else %s', (word, rerun, verdict) => {
  expect([needsRerun(votesOf(word)), verdictOf(votesOf(word))]).toEqual([rerun, verdict])
})

test('a majority that changes sides in the rerun decides nothing', () => {
  expect(verdictOf(votesOf('xxxx='), votesOf('==x'))).toBe('inconsistent')
})

test.each([
  ['BD-COHERENT', 'acknowledged-coherent', 'acknowledged-coherent'],
  ['A-ONLY-DRIFT', 'advisory', 'advisory'],
  ['B-ONLY-DRIFT', 'reconcile-EARS', 'reconcile-EARS'],
  ['BIDIRECTIONAL-DRIFT', 'reconcile-EARS', 'reconcile-code'],
  ['INCONSISTENT-BLIND', 'reconcile-EARS', 'reconcile-EARS'],
  ['UNANNOTATABLE', 'advisory', 'advisory'],
] as const)('%s calls for %s, and with a possible bug for %s', (name, plain, withBug) => {
  expect([actionFor(name, false), actionFor(name, true)]).toEqual([plain, withBug])
})

test.each([
  ['The system SHALL NOT mutate the input.', true],
  ['While offline, the system shall **never** sync.', true],
  ['No request shall carry a key.', true],
  ['If no key is set, the system shall stop.', false],
  ['If the user is not known, the system shall notify an admin.', false],
  ['The system shall save the draft and shall not publish it.', false],
])('%j is negative: %s', (text, negative) => {
  expect(isNegative(text)).toBe(negative)
})

test('the companion is an unwanted-behaviour requirement about the same thing', () => {
  expect(companionFor('The system shall not mutate the input.')).toMatch(
    /^If an operation would mutate the input, then the system shall /,
  )
})
