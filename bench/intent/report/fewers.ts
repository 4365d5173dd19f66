import { percent } from '../../text/index.js'
import type { Table } from '../../document/index.js'
import { formatMetric, verdictWords, type Comparison, type SuiteSummary } from '../../experiment/index.js'

interface Fewer {
  label: string
  metric: string
  /** The metric counts successes, and the row shows their complement. */
  complement?: boolean
}

const fewers: Fewer[] = [
  { label: 'Fewer misunderstandings: checks failed (mechanical)', metric: 'checksPass', complement: true },
  { label: 'Fewer misunderstandings: rubric lines missed (LLM-judged)', metric: 'intentAccuracy', complement: true },
  { label: 'Fewer unnecessary questions', metric: 'unnecessaryQuestion' },
  { label: 'Fewer tokens (agent plus layer)', metric: 'tokens' },
  { label: 'Fewer unintended changes', metric: 'unintendedChanges' },
]

/** The intent experiment's four questions; nothing for a suite that does not measure them, as one with no layer does not. */
export function fewersTable(suite: SuiteSummary): Table | undefined {
  const candidates = suite.armOrder.slice(1)
  const isMeasured = (metric: string): boolean =>
    Object.values(suite.arms).some(({ metrics }) => metrics[metric]?.measured)
  const hasLayer = ['questionAsked', 'unnecessaryQuestion', 'missedQuestion'].some(isMeasured)
  if (candidates.length === 0 || !hasLayer || !isMeasured('checksPass') || !isMeasured('unintendedChanges'))
    return undefined
  return {
    header: ['Mean over tasks', ...suite.armOrder, ...candidates.map((arm) => `Fewer with ${arm}?`)],
    rows: fewers
      .filter(({ metric }) => isMeasured(metric))
      .map(({ label, metric, complement }) => [
        metric === 'tokens' && suite.provenance.mock > 0 ? `${label}, mock estimate` : label,
        ...suite.armOrder.map((arm) => {
          const mean = suite.arms[arm]?.metrics[metric]?.mean ?? null
          return complement && mean !== null ? percent(1 - mean) : formatMetric(suite, metric, mean)
        }),
        ...candidates.map((arm) =>
          answer(suite.comparisons.find((each) => each.candidate === arm && each.metric === metric)),
        ),
      ]),
  }
}

function answer(comparison: Comparison | undefined): string {
  if (!comparison) return 'not measured in both arms'
  const { verdict, fragile } = comparison
  const word = verdict === 'better' ? 'yes' : verdict === 'worse' ? 'no, more' : verdictWords[verdict]
  return fragile ? `${word} (fragile)` : word
}
