import { formatOf, requirementsOf, type KeyedRequirement, type Spec, type Statement } from '../../project/index.js'
import { occurrenceCounter, sha256 } from '../../text/index.js'
import {
  priorities,
  priorityOf,
  type Checklist,
  type Item,
  type QualityStatus,
  type Requirement,
} from '../checklist.js'
import { toImperative } from './imperative.js'

const PLACEHOLDER = /\b(?:TBD|TODO|FIXME)\b|\[NEEDS CLARIFICATION|\{\{/

/** Turns a spec into a checklist: its requirements, and one item for each thing that they demand. */
export function buildChecklist(spec: Spec): Checklist {
  const found = requirementsOf(spec)
  return {
    schemaVersion: 1,
    format: formatOf(spec),
    requirements: found.map(requirementOf),
    items: found.flatMap(itemsOf),
  }
}

function requirementOf({
  key,
  ptr,
  line,
  level,
  text,
  section,
  label,
  context,
  scenarios = [],
}: KeyedRequirement): Requirement {
  return {
    id: `req-${key}`,
    ptr,
    line,
    level,
    text,
    section,
    ...(label && { label }),
    ...(context && { context }),
    ...(scenarios.length > 0 && {
      scenarios: scenarios.map((one) => ({ title: one.title, line: one.line, text: one.text })),
    }),
  }
}

/** A block has an item for each of its binding sentences and scenarios. */
function itemsOf(found: KeyedRequirement): Item[] {
  const { key, statements = [found], scenarios = [] } = found
  const occurrenceOf = occurrenceCounter()
  return [...statements, ...scenarios].map((statement) => {
    if (statement.text === found.text && occurrenceOf(key) === 1) return itemOf(statement, key, found)
    const hash = sha256(`${key}\n${statement.text}\n${occurrenceOf(statement.text)}`).slice(0, 10)
    return itemOf(statement, hash, found)
  })
}

function itemOf(found: Statement, itemKey: string, { key, ptr, rank = 0 }: KeyedRequirement): Item {
  const { line, level, leadIn, details, confidence } = found
  // The lead-in keeps its colon before a whole sentence, and loses it before a fragment.
  //   "The app must:" + "log errors" → "The app must log errors"
  const opening = /^[A-Z][a-z ]/.test(found.text) ? leadIn : leadIn?.replace(/:$/, '')
  const sentence = opening === undefined ? found.text : `${opening} ${found.text}`
  return {
    id: `item-${itemKey}`,
    requirement_id: `req-${key}`,
    ptr,
    line,
    text: found.instruction ?? toImperative(sentence, level),
    ...(details && { details }),
    // A user story's priority can only lower what the keyword gives.
    priority: priorities[Math.max(rank, priorities.indexOf(priorityOf[level]))] ?? 'P2',
    confidence,
    quality_status: qualityOf(found),
    evidence: { quote: found.text, line },
  }
}

/** The engine's own view of whether the spec gave enough to act on. The evaluator forms another. */
function qualityOf({ text, instruction, confidence }: Statement): QualityStatus {
  const bareWord = instruction === undefined && confidence === 'low' && !text.includes(' ')
  return bareWord || PLACEHOLDER.test(text) ? 'LOW_SIGNAL' : 'VALID'
}
