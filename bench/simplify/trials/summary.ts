import { summarize, type Comparison, type MetricSpec, type TrialRecord } from '../../experiment/index.js'
import { verifyFolder } from '../store/verify.js'
import { reconcile, type PlannedRefactor, type Extra, type Verify } from './attempts.js'
import { describeArm, type ArmFigures } from './figures.js'
import type { ExperimentManifest, RefactorRecord } from './formats.js'
import { blockOf, pairUp, type TrialPair } from './pairs.js'

const SUITE = 'simplify'

const METRICS: Record<string, MetricSpec> = {
  correctness: { better: 'higher', scale: 'rate' },
  code_tokens: { better: 'lower', scale: 'count' },
  physical_lines: { better: 'lower', scale: 'count' },
  'complexity.total': { better: 'lower', scale: 'count' },
  tokens: { better: 'lower', scale: 'ratio' },
}

export interface ExperimentReport {
  schema_version: 1
  manifest: ExperimentManifest
  arms: Record<string, ArmFigures>
  /** Each arm against the first, over the repetitions that nothing confounds. */
  comparisons: Comparison[]
  pairs: TrialPair[]
  extra: Extra[]
  attempts: PlannedRefactor[]
}

export function summarizeTrials(
  manifest: ExperimentManifest,
  trials: readonly RefactorRecord[],
  verify: Verify = verifyFolder,
): ExperimentReport {
  const { attempts, extra } = reconcile(manifest, trials, verify)
  const pairs = pairUp(attempts, manifest)
  const confounded = new Set(pairs.filter((pair) => pair.confounded_by.length > 0).map(blockOf))
  const records = attempts.filter((attempt) => !confounded.has(blockOf(attempt))).map(recordOf)
  const { suites } = summarize({ plans: [], records }, { arms: manifest.arms, knownMetrics: METRICS })
  const comparisons = (suites[SUITE]?.comparisons ?? []).map((comparison) =>
    comparison.metric === 'passed' ? { ...comparison, metric: 'acceptance' } : comparison,
  )
  const figures = manifest.arms.map((name) => [name, describeArm(attempts.filter(({ arm }) => arm === name))] as const)
  return { schema_version: 1, manifest, arms: Object.fromEntries(figures), comparisons, pairs, extra, attempts }
}

function recordOf(attempt: PlannedRefactor): TrialRecord {
  const { corpus, task, arm, repetition, outcome, correct, evaluation, trial } = attempt
  // Deleting the behaviour shrinks any code, so only an accepted attempt has a reduction to compare.
  const reduction = (key: string): number | null => (outcome === 'accepted' ? (evaluation?.deltas[key] ?? null) : null)
  return {
    suite: SUITE,
    task: JSON.stringify([corpus, task]),
    arm,
    repeat: repetition,
    mock: false,
    status: statusOf(attempt),
    metrics: {
      correctness: correct === null ? null : Number(correct),
      code_tokens: reduction('code_tokens'),
      physical_lines: reduction('physical_lines'),
      'complexity.total': reduction('complexity.total'),
      tokens: trial?.tokens?.value ?? null,
    },
  }
}

/** Running out of budget is the arm's doing. A lost record or an unfit baseline is missing data. */
function statusOf({ outcome, correct, budget_exhausted: exhausted, problem }: PlannedRefactor): TrialRecord['status'] {
  if (outcome === 'accepted') return 'passed'
  return correct !== null || (exhausted && problem !== null) ? 'failed' : 'errored'
}
