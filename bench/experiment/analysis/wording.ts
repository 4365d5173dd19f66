import { percent, plain, points, signed, times, UNAVAILABLE } from '../../text/index.js'
import { ALPHA } from './effect.js'
import type { Comparison, Provenance, SuiteSummary, Verdict } from './results.js'

export const verdictWords: Record<Verdict, string> = {
  better: 'better',
  worse: 'worse',
  'no-detectable-difference': 'no detectable difference',
  'too-few-tasks': 'too few tasks',
  withheld: 'withheld',
}

/** "MOCK", "MIXED — 3 of 40 records are MOCK", or nothing. */
export function mockLabel({ mock, records }: Provenance): string {
  if (mock === 0) return ''
  return mock === records ? 'MOCK' : `MIXED — ${mock} of ${records} records are MOCK`
}

/** Puts the mock label, if there is one, before a sentence. */
export function labelled(provenance: Provenance, sentence: string): string {
  const label = mockLabel(provenance)
  return label ? `${label}: ${sentence}` : sentence
}

function formatEffect({ scale }: Pick<Comparison, 'scale'>, value: number | null): string {
  return scale === 'ratio' ? times(value) : scale === 'rate' ? points(value) : signed(value)
}

export function formatEstimate(comparison: Comparison): string {
  const unit = comparison.scale === 'rate' && comparison.estimate !== null ? ' points' : ''
  return formatEffect(comparison, comparison.estimate) + unit
}

export function formatInterval(comparison: Comparison): string {
  const { low, high } = comparison
  return low === null ? UNAVAILABLE : `${formatEffect(comparison, low)} to ${formatEffect(comparison, high)}`
}

export function formatVerdict({ verdict, fragile, p }: Comparison): string {
  // The interval is not adjusted. It excludes zero here, so the verdict needs its reason.
  const byHolm = verdict === 'no-detectable-difference' && p !== null && p < ALPHA
  return verdictWords[verdict] + (fragile ? ' (fragile)' : byHolm ? ' (after Holm)' : '')
}

export function metricLabel({ metrics, provenance }: SuiteSummary, metric: string): string {
  if (metric === 'passed') return 'pass rate'
  const label = metrics[metric]?.label ?? metric
  return provenance.mock > 0 && /tokens$/i.test(metric) ? `${label}, mock estimate` : label
}

export function formatMetric({ metrics }: SuiteSummary, metric: string, value: number | null): string {
  return metric === 'passed' || metrics[metric]?.scale === 'rate' ? percent(value) : plain(value)
}
