import { heading, list, paragraph, table, type Block } from '../../document/index.js'
import { percent, plain, pValue, UNAVAILABLE } from '../../text/index.js'
import { decisions } from '../decision/finding.js'
import type { Cell } from '../trials/attempts.js'
import type { ArmFigures, Rate } from '../trials/figures.js'
import type { ExperimentReport } from '../trials/summary.js'
import type { Sample } from '../../stats/index.js'
import { formatEstimate, formatInterval, formatVerdict } from '../../experiment/index.js'

const MOST_LISTED = 30
const DELTAS_SHOWN = ['code_tokens', 'physical_lines', 'source_bytes', 'complexity.total', 'duplication.tokens']

export function experimentBlocks(report: ExperimentReport): Block[] {
  const { manifest, pairs, extra, attempts } = report
  const arms = manifest.arms.flatMap((name) => (report.arms[name] ? [[name, report.arms[name]] as const] : []))
  const confounded = pairs.filter((pair) => pair.confounded_by.length > 0)
  const unevaluated = attempts.filter(({ problem }) => problem !== null)
  return [
    heading(`Simplification experiment: ${manifest.id}`, 2),
    verdicts(report),
    table(
      ['Arm', 'Accepted, of planned', 'Correct, of eligible', ...decisions.slice(0, -1), 'Missing', 'Out of budget'],
      arms.map(([name, arm]) => [
        name,
        share(arm.acceptance),
        share(arm.correctness),
        ...decisions.slice(0, -1).map((decision) => arm.outcomes[decision] ?? 0),
        arm.missing,
        arm.budget_exhausted,
      ]),
    ),
    table(
      ['Arm', 'Figure', 'Attempts', 'Mean', 'Median', 'Min', 'Max', 'SD'],
      arms.flatMap(([name, arm]) => samplesOf(arm).map(([label, sample]) => [name, label, ...cellsOf(sample)])),
    ),
    ...titledList(
      'Confounded pairs, left out of the verdicts',
      confounded.map((pair) => `${placeOf(pair)}: ${pair.confounded_by.join(', ')}`),
    ),
    ...titledList(
      'Planned attempts with no usable evaluation',
      unevaluated.map((attempt) => `${placeOf(attempt)}: ${attempt.problem}`),
    ),
    ...titledList(
      'Extra trials, outside every figure',
      extra.map((trial) => `${placeOf(trial)}: ${trial.reason}`),
    ),
    paragraph(
      'Trial records are their producer’s claim. Matching metadata does not prove that an experiment was controlled.',
    ),
  ]
}

function verdicts({ comparisons, manifest }: ExperimentReport): Block {
  if (comparisons.length === 0) {
    return paragraph(
      `There is no verdict: ${manifest.arms.length < 2 ? 'there is one arm' : 'every pair is confounded'}.`,
    )
  }
  return table(
    ['Comparison', 'Metric', 'Tasks', 'Estimate', '95% interval', 'Adjusted p', 'Verdict'],
    comparisons.map((comparison) => [
      `${comparison.candidate} against ${comparison.baseline}`,
      comparison.metric,
      comparison.tasks,
      formatEstimate(comparison),
      formatInterval(comparison),
      pValue(comparison.pAdjusted),
      [formatVerdict(comparison), comparison.reason].filter(Boolean).join(': '),
    ]),
  )
}

function samplesOf({ deltas, cost, ...arm }: ArmFigures): [string, Sample | null][] {
  return [
    ...DELTAS_SHOWN.flatMap((key): [string, Sample | null][] => [
      [`${key} delta, all`, deltas.all[key] ?? null],
      [`${key} delta, accepted`, deltas.accepted[key] ?? null],
    ]),
    ['tokens', arm.tokens],
    ['agent seconds', arm.elapsed_seconds],
    ['evaluator seconds', arm.evaluator_seconds],
    ...Object.entries(cost).map(([currency, sample]): [string, Sample | null] => [`cost, ${currency}`, sample]),
  ]
}

function cellsOf(sample: Sample | null): (string | number)[] {
  if (!sample) return [0, UNAVAILABLE, '', '', '', '']
  return [sample.count, ...[sample.mean, sample.median, sample.min, sample.max, sample.sd].map(plain)]
}

function share({ count, of, rate }: Rate): string {
  return `${count} of ${of} (${percent(rate)})`
}

function placeOf({ corpus, task, arm, repetition }: Cell): string {
  return `${corpus} / ${task} / ${arm} / repetition ${repetition}`
}

function titledList(title: string, lines: string[]): Block[] {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : []
  return lines.length > 0 ? [heading(title), list([...lines.slice(0, MOST_LISTED), ...more])] : []
}
