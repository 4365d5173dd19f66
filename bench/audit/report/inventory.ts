import type { Inventory } from '../inventory/inventory.js'
import { describeRequirement } from '../scope/dialogue.js'
import { count, groupBy, oneLine } from '../../text/index.js'
import { describePlace } from './words.js'

/** For the terminal: each segment's requirements with their code, then the orphans. */
export function renderInventory({ requirements, orphans }: Inventory): string {
  const describeSites = (sites: Inventory['orphans'][number]['sites']): string[] =>
    sites.map((site) => `        ${oneLine(describePlace(site))}${site.test ? ' (test)' : ''}`)
  const withCode = requirements.filter(({ sites }) => sites.some(({ test }) => !test)).length
  return [
    ...[...groupBy(requirements, ({ segment }) => segment)].flatMap(([name, own]) => [
      oneLine(name),
      ...own.flatMap((requirement) => [`  ${describeRequirement(requirement)}`, ...describeSites(requirement.sites)]),
      '',
    ]),
    ...(orphans.length > 0
      ? [
          'Cited, but defined in no spec',
          ...orphans.flatMap(({ id, sites }) => [`  ${id}`, ...describeSites(sites)]),
          '',
        ]
      : []),
    `${count(requirements.length, 'requirement')}, ${withCode.toLocaleString('en-US')} with a production site; ${count(orphans.length, 'orphan')}.`,
  ].join('\n')
}
