import { count, groupBy, oneLine } from '../../text/index.js'
import type { Inventory, Requirement } from '../inventory/inventory.js'
import { MOST_RUNS } from '../inventory/settings.js'
import { contentWordsOf, echoTest } from '../strip/vocabulary.js'
import { describeRequirement, numbered, type Dialogue } from './dialogue.js'
import { pick } from './selection.js'

export interface Scope {
  requirements: Requirement[]
  runs: number
}

interface Offer {
  name: string
  description: string
  requirements: Requirement[]
}

const MOST_PROPOSED = 6
const REQUEST_WORDS = new Set(['audit', 'check', 'please', 'flow', 'stuff', 'code', 'part', 'feature'])

/** Asks what to audit. It narrows down segments by their words, and never chooses a requirement. Null: nothing. */
export async function converse(inventory: Inventory, defaultRuns: number, dialogue: Dialogue): Promise<Scope | null> {
  const offers = offersIn(inventory)
  const description = await dialogue.ask(
    'What do you want to audit? Describe it, or press Enter to see every segment: ',
  )
  if (description === null) return null
  const matching = matchingOffers(offers, description)
  if (matching.length === 0 && description !== '') dialogue.say('No segment matches that, so here are all of them.')
  const shown = matching.length > 0 ? matching : offers
  dialogue.say(numbered(shown.map(describeOffer)))
  const segments = await choose(dialogue, 'Which segments?', shown, ({ name }) => name, offers)
  if (segments.length === 0) return null
  const candidates = segments.flatMap(({ requirements }) => requirements)
  dialogue.say(numbered(candidates.map(describeRequirement)))
  const requirements = await choose(dialogue, 'Which requirements?', candidates, ({ id }) => id)
  const runs = requirements.length > 0 ? await askRuns(dialogue, defaultRuns) : null
  return runs === null ? null : { requirements, runs }
}

function offersIn({ requirements, segments }: Inventory): Offer[] {
  return [...groupBy(requirements, ({ segment }) => segment)].map(([name, own]) => ({
    name,
    description: segments.find((segment) => segment.name === name)?.description ?? '',
    requirements: own,
  }))
}

function describeOffer({ name, description, requirements }: Offer): string {
  return `${oneLine(name)} (${count(requirements.length, 'requirement')})  ${oneLine(description, 80)}`.trimEnd()
}

/** A word counts most in a segment's name, then in its description, then by the share of requirements that use it. */
function matchingOffers(offers: Offer[], description: string): Offer[] {
  const tests = contentWordsOf(description)
    .filter((word) => !REQUEST_WORDS.has(word) || offers.some(({ name }) => name.includes(word)))
    .map((word) => echoTest([word]))
  const scoreOf = ({ name, description: about, requirements }: Offer): number =>
    tests.reduce((score, echoes) => {
      const share = requirements.filter(({ id, text }) => echoes(`${id} ${text}`)).length / requirements.length
      return score + 2 * Number(echoes(name)) + Number(echoes(about)) + share
    }, 0)
  return offers
    .map((offer) => ({ offer, score: scoreOf(offer) }))
    .filter(({ score }) => score > 0)
    .toSorted((a, b) => b.score - a.score)
    .slice(0, MOST_PROPOSED)
    .map(({ offer }) => offer)
}

/** Asks until the answer can be read. `others` may be named though they were not shown. */
async function choose<Item>(
  dialogue: Dialogue,
  question: string,
  shown: Item[],
  nameOf: (item: Item) => string,
  others: Item[] = [],
): Promise<Item[]> {
  for (;;) {
    const answer = await dialogue.ask(`${question} Numbers, names, all or none: `)
    if (answer === null || /^(?:none|q|quit|)$/i.test(answer)) return []
    const choice = pick(answer, shown, nameOf)
    if ('picked' in choice) return choice.picked
    const byName = /^[\d\s,-]+$/.test(choice.unknown)
      ? choice
      : pick(answer, [...new Set([...shown, ...others])], nameOf)
    if ('picked' in byName) return byName.picked
    dialogue.say(`"${oneLine(choice.unknown)}" is not in the list.`)
  }
}

async function askRuns(dialogue: Dialogue, usual: number): Promise<number | null> {
  for (;;) {
    const answer = await dialogue.ask(`Runs per direction [${usual}]: `)
    if (answer === null) return null
    const runs = answer === '' ? usual : Number(answer)
    if (Number.isInteger(runs) && runs >= 1 && runs <= MOST_RUNS) return runs
    dialogue.say(`Give a whole number from 1 to ${MOST_RUNS}.`)
  }
}
