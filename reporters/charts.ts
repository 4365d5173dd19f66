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
const TITLES = { rate: 'Rates', ratio: 'Cost and size', count: 'Counts' }

/** What a verdict is about: the pass rate, and dollars, or tokens where there is no price. */
function leadingMetrics({ comparisons }: SuiteSummary): string[] {
  const isPriced = comparisons.some(({ metric, estimate }) => metric === 'costUsd' && estimate !== null)
  return ['passed', isPriced ? 'costUsd' : 'tokens']
}

export function leadingPlots(suite: SuiteSummary): Block[] {
  const leading = leadingMetrics(suite)
  return sideBySide([...forestBlocks(suite, (metric) => leading.includes(metric)), ...costBlocks(suite)])
}

export function otherPlots(suite: SuiteSummary): Block[] {
  const leading = leadingMetrics(suite)
  const blocks = sideBySide(forestBlocks(suite, (metric) => !leading.includes(metric)))
  return blocks.length > 0 ? [{ kind: 'fold', pageOnly: true, title: 'Effects on the other metrics', blocks }] : []
}

function sideBySide(plots: Block[]): Block[] {
  return plots.length > 0 ? [{ kind: 'columns', pageOnly: true, columns: plots.map((plot) => [plot]) }] : []
}

/** One plot for each scale, since points, ratios and counts cannot share an axis. */
function forestBlocks(suite: SuiteSummary, shows: (metric: string) => boolean): Block[] {
  return (['rate', 'ratio', 'count'] as const).flatMap((scale): Block[] => {
    const rows = suite.comparisons
      .filter((each) => each.scale === scale && shows(each.metric))
      .flatMap((each) => forestRow(suite, each))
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
function costBlocks(suite: SuiteSummary): Block[] {
  const measured = suite.armOrder.flatMap((label) => {
    const arm = suite.arms[label]
    return arm?.passRate == null ? [] : [{ label, y: arm.passRate * 100, metrics: arm.metrics }]
  })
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
