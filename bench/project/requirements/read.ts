import { occurrenceCounter, sha256 } from '../../text/index.js'
import { extractFromTree } from './dsl.js'
import type { FoundRequirement } from './found-requirement.js'
import { withoutNumber } from './prose/boilerplate.js'
import { markdownUnits } from './prose/markdown.js'
import { plainUnits } from './prose/plain.js'
import { extractRequirements } from './prose/prose.js'
import { formatOf, isStructured, type Spec } from './source/spec.js'
import { parseTree } from './source/tree.js'

const NUMBER_OR_PRIORITY = /^Requirement \d+:? *|^User Story \d+ - | \(Priority: P\d\)/g

export interface KeyedRequirement extends FoundRequirement {
  /** A hash of the words and the section's title, so edits elsewhere and renumbering do not change it. */
  key: string
}

/** What one spec demands, in its order. */
export function requirementsOf(spec: Spec): KeyedRequirement[] {
  const occurrenceOf = occurrenceCounter()
  return foundIn(spec).map((found) => {
    const titles = found.section.split(' › ').map((title) => withoutNumber(title).replace(NUMBER_OR_PRIORITY, ''))
    const hash = sha256([...titles, found.leadIn ?? '', found.text].join('\n')).slice(0, 10)
    const occurrence = occurrenceOf(hash)
    return { ...found, key: occurrence === 1 ? hash : `${hash}-${occurrence}` }
  })
}

function foundIn(spec: Spec): FoundRequirement[] {
  const format = formatOf(spec)
  if (isStructured(format)) return extractFromTree(parseTree(spec, format))
  return extractRequirements(format === 'markdown' ? markdownUnits(spec.text) : plainUnits(spec.text))
}
