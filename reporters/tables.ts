import { groupBy, percent, plain, points, pValue, times, UNAVAILABLE } from '../bench/text/index.js'
import type { Table } from '../bench/document/index.js'
import {
  behaviourNames,
  behaviourWords,
  formatEstimate,
  formatInterval,
  formatMetric,
  formatVerdict,
  isMeasured,
  metricLabel,
  missKinds,
  missWords,
  type CellSummary,
  type Comparison,
  type MissKind,
  type SuiteSummary,
  type TrialRecord,
} from '../bench/experiment/index.js'

const MOST_REASONS = 10

type TaskSummary = SuiteSummary['tasks'][number]

/** How far apart the arms' pass rates lie on a task. */
export function disagreement({ arms }: TaskSummary): number {
  const rates = Object.values(arms).flatMap(({ passRate }) => passRate ?? [])
  return rates.length > 1 ? Math.max(...rates) - Math.min(...rates) : 0
}

export function taskTable(suite: SuiteSummary, tasks: readonly TaskSummary[]): Table {
  const [baseline = '', ...candidates] = suite.armOrder
  const extras = ['tokens', 'unintendedChanges'].filter((metric) =>
    totalsOf(suite, metric).some((total) => total !== null),
  )
  return {
    tasks: true,
    header: [
      'Task',
      ...suite.armOrder.map((arm) => `${arm}: passed (95% interval)`),
      ...candidates.map((arm) => `${arm} − ${baseline}, points`),
      ...extras.map((metric) => `${metricLabel(suite, metric)}, ${suite.armOrder.join(' / ')}`),
    ],
    rows: tasks.map(({ id, arms }) => {
      const gain = (arm: string): number | null => {
        const [a = null, b = null] = [arms[baseline]?.passRate, arms[arm]?.passRate]
        return a === null || b === null ? null : b - a
      }
      return [
        id,
        ...suite.armOrder.map((arm) => describeCell(arms[arm])),
        ...candidates.map((arm) => points(gain(arm))),
        ...extras.map((metric) =>
          suite.armOrder.map((arm) => formatMetric(suite, metric, arms[arm]?.metrics[metric] ?? null)).join(' / '),
        ),
      ]
    }),
  }
}

function describeCell(cell: CellSummary | undefined): string {
  if (!cell || cell.trials === 0) return 'not run'
  const { passed, failed, errored, skipped, low, high } = cell
  return [
    ...(passed + failed > 0 ? [`${passed}/${passed + failed} (${percent(low)} to ${percent(high)})`] : []),
    ...(errored > 0 ? [`${errored} errored`] : []),
    ...(skipped > 0 ? [`${skipped} skipped`] : []),
  ].join(', ')
}

function totalsOf({ arms }: SuiteSummary, metric: string): (number | null)[] {
  return Object.values(arms).map(({ metrics }) => metrics[metric]?.total ?? null)
}

/**
 * Leaves out what means nothing for these arms, such as questions where none can ask. An unknown cost stays, and so does a
 * zero that is good or bad news. A part that is the whole, as the agent's tokens are with no layer, goes.
 */
function tellingMetrics(suite: SuiteSummary): string[] {
  const tokens = totalsOf(suite, 'tokens')
  return Object.entries(suite.metrics).flatMap(([metric, { better }]) => {
    const totals = totalsOf(suite, metric)
    if (totals.every((total) => total === null)) return ['tokens', 'costUsd'].includes(metric) ? [metric] : []
    const isPartOfTokens = !better && metric.endsWith('Tokens')
    const addsNothing = totals.every((total) => !total) || totals.every((total, index) => total === tokens[index])
    return isPartOfTokens && addsNothing ? [] : [metric]
  })
}

/** Records from before misses had kinds give no count. */
function describeMisses({ misses, failed }: SuiteSummary['arms'][string], kind: MissKind): string | number {
  return failed > 0 && Object.keys(misses).length === 0 ? UNAVAILABLE : (misses[kind] ?? 0)
}

export function armTable(suite: SuiteSummary): Table {
  const arms = suite.armOrder.flatMap((name) => suite.arms[name] ?? [])
  const row = (label: string, cell: (arm: (typeof arms)[number]) => string | number): (string | number)[] => [
    label,
    ...arms.map(cell),
  ]
  const reliability = (figure: 'passAtK' | 'passHatK') => (arm: (typeof arms)[number]) =>
    arm.reliability ? `${percent(arm.reliability[figure])} (k = ${arm.reliability.k})` : UNAVAILABLE
  const settings = [...new Set(arms.flatMap((arm) => Object.keys(arm.settings)))]
  return {
    header: ['Mean over tasks', ...suite.armOrder],
    rows: [
      row('pass rate', ({ passRate }) => percent(passRate)),
      row('passed / failed / errored / skipped', (arm) =>
        [arm.passed, arm.failed, arm.errored, arm.skipped].join(' / '),
      ),
      ...(suite.repeats > 1
        ? [row('pass@k: one of k passes', reliability('passAtK')), row('pass^k: all k pass', reliability('passHatK'))]
        : []),
      ...tellingMetrics(suite).map((metric) =>
        row(metricLabel(suite, metric), (arm) => formatMetric(suite, metric, arm.metrics[metric]?.mean ?? null)),
      ),
      ...missKinds
        .filter((kind) => arms.some(({ misses }) => misses[kind]))
        .map((kind) => row(`trials that ${missWords[kind]} (${kind})`, (arm) => describeMisses(arm, kind))),
      ...behaviourNames
        .filter((name) => arms.some(({ behaviour }) => behaviour[name]))
        .map((name) => {
          const { words, scale } = behaviourWords[name]
          return row(`behaviour: ${words}`, ({ behaviour }) =>
            (scale === 'rate' ? percent : plain)(behaviour[name] ?? null),
          )
        }),
      ...settings.map((name) => row(`setting: ${name}`, (arm) => arm.settings[name]?.join(', ') ?? 'not set')),
    ],
  }
}

export function comparisonTable(suite: SuiteSummary): Table {
  return {
    header: [
      'Metric',
      'Pair',
      'Tasks',
      'Effect',
      '95% interval',
      'p',
      'Holm p',
      'Sign-flip p',
      'Wins / ties / losses',
      'Verdict',
    ],
    rows: suite.comparisons.map((comparison) => [
      metricLabel(suite, comparison.metric),
      `${comparison.candidate} against ${comparison.baseline}`,
      comparison.tasks,
      describeEffect(comparison),
      formatInterval(comparison),
      pValue(comparison.p),
      pValue(comparison.pAdjusted),
      pValue(comparison.signFlipP),
      [comparison.wins, comparison.ties, comparison.losses].join(' / '),
      formatVerdict(comparison),
    ]),
  }
}

function describeEffect(comparison: Comparison): string {
  const { scale, estimate, totalsRatio = null } = comparison
  if (scale !== 'ratio') return formatEstimate(comparison)
  return estimate === null ? `totals only: ${times(totalsRatio)}` : `${times(estimate)} (totals ${times(totalsRatio)})`
}

/** The errored and skipped records by "STATUS: REASON", the most common first. */
export function missingByReason(records: readonly TrialRecord[]): [string, TrialRecord[]][] {
  const missing = records.filter((record) => !isMeasured(record))
  const byReason = groupBy(missing, ({ status, reason = 'no reason given' }) => `${status}: ${reason.slice(0, 400)}`)
  return [...byReason].toSorted(([, a], [, b]) => b.length - a.length)
}

export function missingTable(records: readonly TrialRecord[]): Table {
  const commonest = missingByReason(records).slice(0, MOST_REASONS)
  return {
    header: ['Trials', 'Why', 'First on task'],
    rows: commonest.map(([reason, same]) => [same.length, reason, same[0]?.task ?? '']),
  }
}
