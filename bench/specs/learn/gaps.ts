import { mean } from '../../stats/index.js'
import { fingerprint, occurrenceCounter } from '../../text/index.js'
import { figuresOf, type Coverage, type Evaluation } from '../evaluator/evaluate.js'
import { rounded } from '../evaluator/grade.js'
import { flawWords } from '../evaluator/quality.js'
import type { Assessment } from '../subject.js'
import type { Gap, GapCounts, GapReport, GapType, SpecResult } from './formats.js'
import type { GapMap } from './gap-map.js'

/** `about` is what makes it the same gap in another run. */
type Sign = Pick<Gap, 'type' | 'ptr' | 'line' | 'evidence'> & { about: string }

export function gapsOf(assessment: Assessment, map: GapMap): Gap[] {
  const { subject, evaluation } = assessment
  const signs = [
    ...evaluation.requirements.flatMap((requirement) => requirementSigns(requirement, evaluation)),
    ...itemSigns(evaluation),
    ...overrideSigns(evaluation),
  ]
  const occurrenceOf = occurrenceCounter()
  const culprits = new Map(
    [...new Set(signs.map(({ type }) => type))].map((type) => [type, map.culpritOf(type, assessment)]),
  )
  return signs.map(({ type, about, ...sign }) => {
    const key = fingerprint([subject.name, type, about])
    const culprit = culprits.get(type)
    return {
      id: `gap-${key}-${occurrenceOf(key)}`,
      type,
      spec: subject.name,
      ...sign,
      source_module: culprit?.file ?? null,
      source_function: culprit?.function ?? null,
    }
  })
}

export function gapReportOf(
  assessments: readonly Assessment[],
  map: GapMap,
  engine: string,
  iteration: string,
): GapReport {
  const gaps = assessments.flatMap((assessment) => gapsOf(assessment, map))
  const feature = assessments.find(({ evaluation }) => evaluation.reference === 'feature')?.evaluation
  const criteria = feature?.requirements.map(({ ptr, text, state, items }) => ({
    ptr,
    text,
    met: state === 'COMPLETE',
    item: feature.items[items[0] ?? -1]?.text ?? null,
  }))
  return {
    schemaVersion: 1,
    iteration_id: iteration,
    engine,
    corpus_score: corpusScore(assessments),
    counts: countsOf(gaps),
    specs: assessments.map(resultOf),
    gaps,
    ...(criteria && { criteria }),
  }
}

export function resultOf({ subject, evaluation, problem }: Assessment): SpecResult {
  const { reference, requirements, items, complete_pct } = evaluation
  return {
    spec: subject.name,
    reference,
    requirements: requirements.length,
    items: items.length,
    ...figuresOf(evaluation),
    // A feature is done when every one of its criteria is there.
    ...(reference === 'feature' && { sufficient: complete_pct === 1 }),
    ...(problem !== undefined && { problem }),
  }
}

/** A spec that demands nothing scores 0 under any engine, so it counts only where there is no other. */
export function scorable<Entry>(specs: readonly Entry[], demands: (spec: Entry) => boolean): readonly Entry[] {
  return specs.some(demands) ? specs.filter(demands) : specs
}

export function scoredResults(results: readonly SpecResult[]): readonly SpecResult[] {
  return scorable(results, ({ requirements }) => requirements > 0)
}

export function corpusScore(assessments: readonly Assessment[]): number {
  return meanOf(scoredResults(assessments.map(resultOf)).map(({ score }) => score))
}

export function meanOf(values: readonly number[]): number {
  return rounded(mean(values))
}

export function countsOf(gaps: readonly Gap[]): GapCounts {
  const counts: GapCounts = {
    MANDATORY_UNCOVERED: 0,
    MISSING_DIMENSION: 0,
    ORPHAN_SPEC_CLAUSE: 0,
    LOW_SIGNAL_ITEM: 0,
    INVALID_ACTIONABILITY: 0,
    HEURISTIC_OVERRIDE: 0,
  }
  for (const { type } of gaps) counts[type] += 1
  return counts
}

function requirementSigns(
  { ptr, line, text, priority, state, missing, items }: Coverage,
  evaluation: Evaluation,
): Sign[] {
  if (state === 'COMPLETE') return []
  const sign = (type: GapType, evidence: string): Sign => ({ type, ptr, line, evidence, about: text })
  const offered = evaluation.items[items[0] ?? -1]?.text
  return [
    ...(priority === 'P2' ? [] : [sign('MANDATORY_UNCOVERED', `This ${priority} requirement is ${state}: "${text}"`)]),
    state === 'UNBOUND'
      ? sign('ORPHAN_SPEC_CLAUSE', `No item covers "${text}"`)
      : sign('MISSING_DIMENSION', `The item "${offered}" lacks the ${missing.join(', ')} of "${text}"`),
  ]
}

function itemSigns({ items }: Evaluation): Sign[] {
  return items.flatMap(({ ptr, text, flaw }): Sign[] => {
    if (flaw === null) return []
    const type = flaw === 'not-imperative' ? 'INVALID_ACTIONABILITY' : 'LOW_SIGNAL_ITEM'
    return [{ type, ptr, line: null, evidence: `The item "${text}" ${flawWords[flaw]}`, about: text }]
  })
}

function overrideSigns({ claimed_sufficient, sufficient, complete_pct, grade }: Evaluation): Sign[] {
  if (!claimed_sufficient || sufficient) return []
  const evidence = `The engine calls its checklist sufficient; the evaluator finds complete_pct ${complete_pct} and grade ${grade}`
  return [{ type: 'HEURISTIC_OVERRIDE', ptr: null, line: null, evidence, about: '' }]
}
