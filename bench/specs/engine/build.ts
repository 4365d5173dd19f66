import { sha256 } from '../../text/index.js'
import { priorityOf, type Checklist, type Item, type QualityStatus, type Requirement } from '../checklist.js'
import { occurrenceCounter } from '../occurrences.js'
import { formatOf, isStructured, type Spec, type SpecFormat } from '../source/spec.js'
import { parseTree } from '../source/tree.js'
import { withoutNumber } from './boilerplate.js'
import { extractFromTree } from './dsl.js'
import type { FoundRequirement } from './found-requirement.js'
import { toImperative } from './imperative.js'
import { markdownUnits } from './markdown.js'
import { plainUnits } from './plain.js'
import { extractRequirements } from './prose.js'

const PLACEHOLDER = /\b(?:TBD|TODO|FIXME)\b|\[NEEDS CLARIFICATION|\{\{/

/** Turns a spec into a checklist: one requirement and one item for each thing that it demands. */
export function buildChecklist(spec: Spec): Checklist {
  const format = formatOf(spec)
  const keyOf = keyMaker()
  const keyed = requirementsOf(spec, format).map((found) => ({ found, key: keyOf(found) }))
  return {
    schemaVersion: 1,
    format,
    requirements: keyed.map(({ found, key }) => requirementOf(found, key)),
    items: keyed.map(({ found, key }) => itemOf(found, key)),
  }
}

function requirementsOf(spec: Spec, format: SpecFormat): FoundRequirement[] {
  if (isStructured(format)) return extractFromTree(parseTree(spec, format))
  return extractRequirements(format === 'markdown' ? markdownUnits(spec.text) : plainUnits(spec.text))
}

/** A key is a hash of the words and the section's title, so edits elsewhere and renumbering do not change it. */
function keyMaker(): (found: FoundRequirement) => string {
  const occurrenceOf = occurrenceCounter()
  return ({ section, text, leadIn = '' }) => {
    const titles = section.split(' › ').map((title) => withoutNumber(title).replace(/^Requirement \d+:? */, ''))
    const hash = sha256([...titles, leadIn, text].join('\n')).slice(0, 10)
    const occurrence = occurrenceOf(hash)
    return occurrence === 1 ? hash : `${hash}-${occurrence}`
  }
}

function requirementOf(
  { ptr, line, level, text, section, label, context }: FoundRequirement,
  key: string,
): Requirement {
  return { id: `req-${key}`, ptr, line, level, text, section, ...(label && { label }), ...(context && { context }) }
}

function itemOf(found: FoundRequirement, key: string): Item {
  const { ptr, line, level, leadIn, details, confidence } = found
  // The lead-in keeps its colon before a whole sentence, and loses it before a fragment.
  //   "The app must:" + "log errors" → "The app must log errors"
  const opening = /^[A-Z][a-z ]/.test(found.text) ? leadIn : leadIn?.replace(/:$/, '')
  const sentence = opening === undefined ? found.text : `${opening} ${found.text}`
  return {
    id: `item-${key}`,
    requirement_id: `req-${key}`,
    ptr,
    line,
    text: found.instruction ?? toImperative(sentence, level),
    ...(details && { details }),
    priority: priorityOf[level],
    confidence,
    quality_status: qualityOf(found),
    evidence: { quote: found.text, line },
  }
}

/** The engine's own view of whether the spec gave enough to act on. The evaluator forms another. */
function qualityOf({ text, instruction, confidence }: FoundRequirement): QualityStatus {
  const bareWord = instruction === undefined && confidence === 'low' && !text.includes(' ')
  return bareWord || PLACEHOLDER.test(text) ? 'LOW_SIGNAL' : 'VALID'
}
