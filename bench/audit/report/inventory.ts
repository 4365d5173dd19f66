import { byPick, type Suggested } from '../find/suggest.js'
import { hasCode, hasTest, type Orphan } from '../inventory/inventory.js'
import type { Site } from '../inventory/sites.js'
import { describeRequirement } from '../scope/dialogue.js'
import { count, groupBy, listSome, oneLine } from '../../text/index.js'
import { describePlace } from './words.js'

const MOST_NAMED = 20

/** For the terminal: each segment's requirements with their code, then the orphans. */
export function renderInventory(
  { requirements, orphans }: { requirements: Suggested[]; orphans: Orphan[] },
  searched: boolean,
): string {
  const withCode = requirements.filter(hasCode).length
  return [
    ...[...groupBy(requirements, ({ segment }) => segment)].flatMap(([name, own]) => [
      oneLine(name),
      ...own.flatMap((one) => [`  ${describeRequirement(one)}`, ...siteLines(one.sites), ...candidateLines(one)]),
      '',
    ]),
    ...(orphans.length > 0
      ? [
          'Cited, but defined in no spec',
          ...orphans.flatMap(({ id, sites }) => [`  ${oneLine(id)}`, ...siteLines(sites)]),
          '',
        ]
      : []),
    ...(searched ? gapLines(requirements) : []),
    `${count(requirements.length, 'requirement')}, ${withCode.toLocaleString('en-US')} with a production site; ${count(orphans.length, 'orphan')}.`,
    ...(!searched && withCode === 0 && requirements.length > 0 ? ['--suggest looks for their code.'] : []),
  ].join('\n')
}

export function describeCandidates(requirement: Suggested): string {
  return [`${requirement.id}  ${oneLine(requirement.text, 600)}`, ...candidateLines(requirement)].join('\n')
}

function siteLines(sites: Site[]): string[] {
  return sites.map(
    (site) => `        ${oneLine(`${describePlace(site)} ${site.symbol ?? ''}`)}${site.test ? ' (test)' : ''}`,
  )
}

function candidateLines({ candidates }: Suggested): string[] {
  return [...byPick(candidates)].map(
    ([pick, one]) =>
      `${pick.padStart(6)}? ${oneLine(`${describePlace(one)} ${one.symbol ?? ''}`)} (${one.score.toFixed(2)})`,
  )
}

function gapLines(requirements: Suggested[]): string[] {
  const gaps = [
    { noun: 'code', lacking: requirements.filter((one) => !hasCode(one)), test: false },
    { noun: 'test', lacking: requirements.filter((one) => !hasTest(one)), test: true },
  ].flatMap(({ noun, lacking, test }) =>
    [...groupBy(lacking, ({ candidates }) => candidates.some((one) => one.test === test))].map(
      ([offered, own]) =>
        `No ${noun}, ${offered ? 'but candidates' : 'and no candidate'} (${own.length}): ${listSome(
          own.map(({ id }) => id),
          MOST_NAMED,
        )}`,
    ),
  )
  const cure =
    '`audit ID --confirm 1,t2` confirms candidates, and --skeletons writes a skipped test where there is none.'
  return gaps.length > 0 ? [...gaps, cure, ''] : []
}
