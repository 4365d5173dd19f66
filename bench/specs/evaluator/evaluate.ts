import { groupBy } from '../../text/index.js'
import { priorityOf, type OfferedChecklist, type Priority, type QualityStatus } from '../checklist.js'
import { bindItems, type Binding, type ReadItem } from './bind.js'
import { claimsSufficiency } from './claims.js'
import { dimensionsOf, type Dimension } from './dimensions.js'
import { gradeOf, isSufficient, rounded, scoreOf, type Gate, type Grade } from './grade.js'
import { evaluateQuality, statusOf, type Flaw } from './quality.js'
import type { Reference } from './reference.js'
import { termsOf } from './terms.js'

export interface Coverage {
  ptr: string
  line: number
  text: string
  priority: Priority
  state: 'COMPLETE' | 'PARTIAL' | 'UNBOUND'
  dimensions: Dimension[]
  missing: Dimension[]
  /** Places in `Evaluation.items`. */
  items: number[]
}

export interface ItemQuality {
  id: string | null
  ptr: string | null
  text: string
  /** The engine's claim. It decides what gets a guard, and no figure. */
  confident: boolean
  quality_status: QualityStatus
  flaw: Flaw | null
}

export interface Figures {
  /** The share of requirements that any item speaks of. */
  coverage: number
  /** The share whose every dimension is kept. */
  complete_pct: number
  /** The share of items that are sound. */
  quality_ratio: number
  grade: Grade
  score: number
  sufficient: boolean
}

export interface Evaluation extends Figures {
  reference: Reference['origin']
  claimed_sufficient: boolean
  gates: Gate[]
  requirements: Coverage[]
  items: ItemQuality[]
  /** List entries that the scanner took for no requirement, and that no item speaks of. */
  passed_over: { line: number; text: string }[]
}

/** Judges a checklist by its items' words against a reference. A pure function, whatever engine wrote it. */
export function evaluate(checklist: OfferedChecklist, reference: Reference): Evaluation {
  const read = checklist.items.map((item) => ({ item, terms: termsOf(item.text) }))
  return evaluateBindings(bindItems(reference.clauses, read), read, reference, claimsSufficiency(checklist))
}

export function evaluateBindings(
  bindings: readonly Binding[],
  read: readonly ReadItem[],
  { origin, distractors }: Reference,
  claimed: boolean,
): Evaluation {
  const places = new Map(read.map((item, index) => [item, index]))
  const requirements = bindings.filter(({ clause }) => !clause.arguable).map((binding) => coverageOf(binding, places))
  const items = [...evaluateQuality(read, bindings, distractors)].map(([{ item }, flaw]) => ({
    id: item.id?.toString() ?? null,
    ptr: item.ptr ?? null,
    text: item.text,
    confident: isConfident(item.confidence),
    quality_status: statusOf(flaw),
    flaw,
  }))
  const coverage = shareOf(requirements, ({ state }) => state !== 'UNBOUND')
  const complete_pct = shareOf(requirements, ({ state }) => state === 'COMPLETE')
  // Items that barely touch any requirement are irrelevant, however well they are worded.
  const relevant = requirements.some(({ missing }) => !missing.includes('behavior'))
  const quality_ratio = relevant ? shareOf(items, ({ flaw }) => flaw === null) : 0
  const passed_over = passedOver(bindings)
  const gates = [
    ...gatesOf(requirements, items, quality_ratio),
    ...readingGates(passed_over.length, requirements.length),
  ]
  const grade = gradeOf(gates)
  return {
    reference: origin,
    coverage,
    complete_pct,
    quality_ratio,
    grade,
    score: scoreOf(complete_pct, grade, quality_ratio),
    sufficient: isSufficient(complete_pct, grade),
    claimed_sufficient: claimed,
    gates,
    requirements,
    items,
    passed_over,
  }
}

export function figuresOf({ coverage, complete_pct, quality_ratio, grade, score, sufficient }: Figures): Figures {
  return { coverage, complete_pct, quality_ratio, grade, score, sufficient }
}

function coverageOf(binding: Binding, places: ReadonlyMap<ReadItem, number>): Coverage {
  const { ptr, line, text, level } = binding.clause
  const { required, missing } = dimensionsOf(binding)
  const state = binding.items.length === 0 ? 'UNBOUND' : missing.length > 0 ? 'PARTIAL' : 'COMPLETE'
  const items = binding.items.flatMap((read) => places.get(read) ?? [])
  return { ptr, line, text, priority: priorityOf[level], state, dimensions: required, missing, items }
}

function gatesOf(requirements: Coverage[], items: ItemQuality[], qualityRatio: number): Gate[] {
  const mandatory = requirements.filter(({ priority }) => priority !== 'P2')
  const unmet = mandatory.filter(({ state }) => state !== 'COMPLETE').length
  const partial = requirements.filter(({ state }) => state === 'PARTIAL')
  const ids = items.flatMap(({ id }) => id ?? [])
  const blocking = {
    'some requirement is complete': requirements.some(({ state }) => state === 'COMPLETE'),
    'nine in ten mandatory requirements are complete': unmet <= mandatory.length / 10,
    'no negation is lost or added': !partial.some(
      ({ missing }) => missing.includes('refusal') && !missing.includes('behavior'),
    ),
    'most items are sound': qualityRatio > 0.5,
  }
  const others = {
    'every mandatory requirement is complete': unmet === 0,
    'every optional requirement has an item': requirements.every(
      (it) => it.priority !== 'P2' || it.state !== 'UNBOUND',
    ),
    'no item lacks a dimension': partial.length === 0,
    'no item is low-signal': items.every(({ quality_status }) => quality_status !== 'LOW_SIGNAL'),
    'every item is imperative': items.every(({ quality_status }) => quality_status !== 'INVALID'),
    'nineteen in twenty items are sound': qualityRatio >= 0.95,
    'four in five items are sound': qualityRatio >= 0.8,
    'every item has a pointer and an id of its own':
      items.every(({ ptr }) => ptr) && new Set(ids).size === items.length,
  }
  return [
    ...Object.entries(blocking).map(([name, passed]) => ({ name, blocking: true, passed })),
    ...Object.entries(others).map(([name, passed]) => ({ name, blocking: false, passed })),
  ]
}

function passedOver(bindings: readonly Binding[]): Evaluation['passed_over'] {
  const entries = groupBy(bindings, ({ clause }) => (clause.arguable ? clause.entry : undefined))
  return [...entries].flatMap(([line, own]) =>
    line === undefined || own.some(({ items }) => items.length > 0)
      ? []
      : [{ line, text: own.map(({ clause }) => clause.text).join(' ') }],
  )
}

/** Completeness counts only what the scanner saw. These gates fall one by one as more of a spec's lists go unread. */
function readingGates(unread: number, read: number): Gate[] {
  if (unread === 0) return []
  return [20, 10, 4].map((one) => ({
    name: `at most one entry in ${one} was passed over by both the engine and the scanner`,
    blocking: false,
    passed: unread * one <= unread + read,
  }))
}

/** An engine that states no confidence counts as fully confident. */
function isConfident(confidence: unknown): boolean {
  if (typeof confidence === 'number') return confidence >= 0.8
  return typeof confidence === 'string' ? confidence.toLowerCase() === 'high' : true
}

/** 0 of nothing is 0: an empty checklist earns nothing. */
function shareOf<Entry>(entries: readonly Entry[], test: (entry: Entry) => boolean): number {
  return entries.length === 0 ? 0 : rounded(entries.filter(test).length / entries.length)
}
