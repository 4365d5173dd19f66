import type { Metrics, MetricSpec } from '../../experiment/index.js'
import type { IntentTask } from '../../tasks/index.js'

export const intentMetrics: Record<string, MetricSpec> = {
  checksPass: { better: 'higher', scale: 'rate', label: 'checks pass' },
  targetsFixed: { better: 'higher', scale: 'rate', label: 'target tests fixed' },
  testsBroken: { better: 'lower', scale: 'count', label: 'tests broken' },
  intentAccuracy: { better: 'higher', scale: 'rate', label: 'intent accuracy (LLM-judged)' },
  unintendedChanges: { better: 'lower', scale: 'count', label: 'unintended changes' },
  testChanges: { scale: 'count', label: 'test files changed' },
  questionAsked: { scale: 'rate', label: 'questions asked' },
  unnecessaryQuestion: { better: 'lower', scale: 'rate', label: 'unnecessary questions' },
  missedQuestion: { better: 'lower', scale: 'rate', label: 'missed questions' },
  turns: { better: 'lower', scale: 'count' },
  tokens: { better: 'lower', scale: 'ratio', label: 'tokens (agent plus layer)' },
  agentTokens: { scale: 'ratio', label: 'agent tokens' },
  intentTokens: { scale: 'count', label: 'layer tokens' },
  costUsd: { better: 'lower', scale: 'ratio', label: 'cost (USD)' },
  wallTime: { better: 'lower', scale: 'ratio', label: 'wall time (s)' },
}

export const editMetrics: Record<string, MetricSpec> = {
  editRepairs: { better: 'lower', scale: 'count', label: 'edits repaired or refused' },
}

/** `cannot` is an arm with no layer, or a control that is told the answer. */
export type Asking = 'asked' | 'silent' | 'cannot'

export function questionMetrics(asking: Asking, { oracle, thin_request }: IntentTask): Metrics {
  if (asking === 'cannot') return { questionAsked: null, unnecessaryQuestion: null, missedQuestion: null }
  const asked = asking === 'asked'
  // The original format leaves the key out to mean false. Of a thin request, nobody has said.
  const necessary = oracle.question_necessary ?? (thin_request ? undefined : false)
  return {
    questionAsked: Number(asked),
    unnecessaryQuestion: necessary === undefined ? null : Number(asked && !necessary),
    missedQuestion: necessary === undefined ? null : Number(!asked && necessary),
  }
}
