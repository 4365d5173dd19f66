import {
  formatEstimate,
  formatInterval,
  formatVerdict,
  metricLabel,
  type Comparison,
  type SuiteSummary,
  type Verdict,
} from '../bench/experiment/index.js'
import type { Block, ForestRow, Tone } from '../bench/document/index.js'

const AXES = { rate: 'difference in points', ratio: 'ratio for the typical task', count: 'difference' }
const TITLES = {
  rate: 'Paired effects on rates',
  ratio: 'Paired effects on cost and size',
  count: 'Paired effects on counts',
}

/** One plot for each scale, since points, ratios and counts cannot share an axis. */
export function forestBlocks(suite: SuiteSummary): Block[] {
  return (['rate', 'ratio', 'count'] as const).flatMap((scale): Block[] => {
    const rows = suite.comparisons.filter((each) => each.scale === scale).flatMap((each) => forestRow(suite, each))
    const chart = { type: 'forest', axis: `${AXES[scale]}, with 95% interval`, log: scale === 'ratio', rows } as const
    return rows.length > 0 ? [{ kind: 'chart', title: `${TITLES[scale]}, against ${suite.armOrder[0]}`, chart }] : []
  })
}

export function toneOf(verdict: Verdict | undefined): Tone {
  return verdict === 'better' ? 'good' : verdict === 'worse' ? 'bad' : 'neutral'
}

function forestRow(suite: SuiteSummary, comparison: Comparison): ForestRow[] {
  const { metric, candidate, estimate, low, high, verdict, scale } = comparison
  if (estimate === null) return []
  const factor = scale === 'rate' ? 100 : 1
  const interval = low === null ? '' : ` (${formatInterval(comparison)})`
  return [
    {
      label: `${candidate}: ${metricLabel(suite, metric)}`,
      summary: `${formatEstimate(comparison)}${interval}, ${formatVerdict(comparison)}`,
      estimate: estimate * factor,
      low: low === null ? null : low * factor,
      high: high === null ? null : high * factor,
      tone: toneOf(verdict),
    },
  ]
}

/** Pass rate against dollars, or against tokens where some arm has no price. */
export function costBlocks(suite: SuiteSummary): Block[] {
  const measured = Object.entries(suite.arms).flatMap(([label, { passRate, metrics }]) =>
    passRate === null ? [] : [{ label, y: passRate * 100, metrics }],
  )
  if (measured.length < 2) return []
  for (const metric of ['costUsd', 'tokens']) {
    const points = measured.flatMap(({ label, y, metrics }) => {
      const x = metrics[metric]?.mean ?? null
      return x === null ? [] : [{ label, x, y }]
    })
    const chart = { type: 'scatter', x: `per trial: ${metricLabel(suite, metric)}`, y: 'pass rate, %', points } as const
    if (points.length === measured.length) return [{ kind: 'chart', title: 'Pass rate against cost', chart }]
  }
  return [
    {
      kind: 'text',
      title: 'Pass rate against cost',
      text: 'Unavailable: not every arm has a measured cost or token count.',
    },
  ]
}
