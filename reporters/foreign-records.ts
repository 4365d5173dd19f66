import type { MetricSpec, RunData, TrialRecord } from '../bench/experiment/index.js'
import { intentMetrics } from '../bench/intent/index.js'

/** Records that another program wrote come without a plan. Where they use our metric names, they mean what we mean. */
export const knownMetrics: Record<string, MetricSpec> = {
  ...intentMetrics,
  agentTokens: { ...intentMetrics['agentTokens'], better: 'lower' },
}

/** Gives such records `tokens`, agent plus layer, when they hold only the two parts. */
export function withTokenTotals({ plans, records }: RunData): RunData {
  const planned = new Set(plans.map(({ suite }) => suite))
  const armOf = ({ suite, arm }: TrialRecord): string => JSON.stringify([suite, arm])
  const foreign = records.filter(({ suite }) => !planned.has(suite))
  const layered = new Set(foreign.filter(({ metrics }) => metrics['intentTokens'] != null).map(armOf))
  if (foreign.length === 0) return { plans, records }
  const withTotal = (record: TrialRecord): TrialRecord => {
    const { agentTokens, intentTokens } = record.metrics
    if (planned.has(record.suite) || 'tokens' in record.metrics || agentTokens === undefined) return record
    const layer = layered.has(armOf(record)) ? (intentTokens ?? null) : 0
    const tokens = agentTokens === null || layer === null ? null : agentTokens + layer
    return { ...record, metrics: { ...record.metrics, tokens } }
  }
  return { plans, records: records.map(withTotal) }
}
