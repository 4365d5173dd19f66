import type { MetricSpec, TrialRecord } from '../../experiment/index.js'
import { intentMetrics } from '../measure/metrics.js'

/** Another program's metrics are read as ours when they have our names. */
export const knownMetrics: Record<string, MetricSpec> = {
  ...intentMetrics,
  agentTokens: { ...intentMetrics['agentTokens'], better: 'lower' },
}

/** Adds `tokens`, agent plus layer, to records that hold only the two parts. */
export function addTokenTotals(records: readonly TrialRecord[]): TrialRecord[] {
  const armOf = ({ suite, arm }: TrialRecord): string => JSON.stringify([suite, arm])
  const layered = new Set(records.filter(({ metrics }) => metrics['intentTokens'] != null).map(armOf))
  return records.map((record) => {
    const { agentTokens, intentTokens } = record.metrics
    if ('tokens' in record.metrics || agentTokens === undefined) return record
    const layer = layered.has(armOf(record)) ? (intentTokens ?? null) : 0
    const tokens = agentTokens === null || layer === null ? null : agentTokens + layer
    return { ...record, metrics: { ...record.metrics, tokens } }
  })
}
