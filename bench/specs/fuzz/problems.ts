import { z } from 'zod'
import type { OfferedItem } from '../checklist.js'
import { evaluate, type Coverage, type Evaluation } from '../evaluator/evaluate.js'
import type { Reference } from '../evaluator/reference.js'
import type { EngineRun } from '../runner.js'

const LEAST_QUALITY = 0.8

/** Why an engine's run on a synthesized spec fails; empty when it passes. */
export function problemsOf(reference: Reference, { checklist, problem }: EngineRun): string[] {
  if (problem !== undefined) return [problem]
  if (checklist.items.length === 0) return ['the checklist has no item']
  const evaluation = evaluate(checklist, reference)
  const { quality_ratio } = evaluation
  const problems = [
    ...recoveryProblems(evaluation),
    ...(quality_ratio < LEAST_QUALITY ? [`quality is ${quality_ratio}, below ${LEAST_QUALITY}`] : []),
  ]
  if (problems.length > 0 || !checklist.requirements?.length) return problems
  // The list of requirements must be right too: good items next to a wrong list would still mislead.
  return recoveryProblems(evaluate({ items: checklist.requirements.flatMap(statementsOf) }, reference)).map(
    (text) => `in "requirements", ${text}`,
  )
}

const scenariosSchema = z.array(z.object({ text: z.string() })).catch([])

function statementsOf(requirement: OfferedItem): OfferedItem[] {
  return [requirement, ...scenariosSchema.parse(requirement['scenarios'])]
}

function recoveryProblems({ requirements, items }: Evaluation): string[] {
  return [
    ...requirements.filter(({ state }) => state !== 'COMPLETE').map((lost) => `${whatWasLost(lost)}: ${lost.text}`),
    ...items.filter(({ flaw }) => flaw === 'distractor').map(({ text }) => `took a distractor: ${text}`),
  ]
}

function whatWasLost({ state, missing }: Coverage): string {
  if (state === 'UNBOUND') return 'missed a requirement'
  if (missing.includes('refusal')) return 'changed the negation of'
  return missing.includes('constraints') ? 'lost a condition, bound or obligation of' : 'lost part of'
}
