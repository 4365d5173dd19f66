import { listSome } from '../../text/index.js'
import type { Asker } from '../ask.js'
import { readSource, type Project } from '../inventory/files.js'
import { linkTo, symbolFinder } from '../inventory/links.js'
import { choosePrompt } from '../prompts.js'
import { choiceSchema } from '../replies.js'
import type { Place } from '../result.js'
import { codeOf, sourcesAt, withContext, type Subject } from '../subject.js'
import type { Candidate } from './candidates.js'

/** The choice needs only enough of each candidate to know it. The audit then gets the chosen ones whole. */
const LONGEST_SHOWN = 16_000

/** A requirement that has only candidates gets the code that the model chooses among them, which may be none. */
export async function withChosenCode(subject: Subject, ask: Asker, project: Project): Promise<Subject> {
  const { root } = project
  const { candidates, text } = subject
  if (!candidates) return subject
  const offers = await Promise.all(candidates.map((candidate) => offerOf(candidate, root)))
  const { chosen } =
    offers.length === 0
      ? { chosen: [0] }
      : await ask.json({ step: 'choose', prompt: choosePrompt(text, offers) }, choiceSchema(offers.length))
  const taken = offers.filter((_, index) => chosen.includes(index + 1))
  const places = taken.flatMap((offer) => offer.places)
  const unconfirmed = { offered: offers.map(({ name }) => name), chosen: taken.map(({ name }) => name) }
  const [withCode = subject] = await withContext([{ ...subject, files: sourcesAt(root, places), unconfirmed }], project)
  return withCode
}

async function offerOf(candidate: Candidate, root: string): Promise<{ name: string; code: string; places: Place[] }> {
  const { file, symbol } = candidate
  const source = readSource(root, file)
  const regions = (await symbolFinder(file, source))(symbol)
  const code = codeOf([{ source, regions }]).join('\n\n')
  return {
    name: linkTo(candidate),
    code: code.length > LONGEST_SHOWN ? `${code.slice(0, LONGEST_SHOWN)}\n(the rest is not shown)` : code,
    places: regions.map(({ startLine, endLine }) => ({ file, startLine, endLine })),
  }
}

export function describeChoice({ offered, chosen }: NonNullable<Subject['unconfirmed']>): string {
  if (offered.length === 0) return 'No code carries its tag, and the search found no candidate.'
  if (chosen.length === 0) return `The model found its code in none of the candidates: ${listSome(offered)}.`
  return `Unconfirmed: the model chose this code among the search's candidates: ${listSome(chosen)}. If that is wrong, so is the result. Use --confirm to choose the code yourself.`
}
