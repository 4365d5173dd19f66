import { basename } from 'node:path'
import { canonicalJson, compareText, fingerprint, groupBy } from '../../text/index.js'
import type { Decision } from '../decision/finding.js'
import type { EvaluationPlan } from '../plan/plan.js'
import type { Verification } from '../store/verify.js'
import type { ExperimentManifest, RefactorRecord } from './formats.js'

export type Cell = Pick<RefactorRecord, 'corpus' | 'task' | 'arm' | 'repetition'>

/** One planned attempt, whether or not it was made. */
export interface PlannedRefactor extends Cell {
  trial: RefactorRecord | null
  /** `incomplete` when there is no verified evaluation, and then `problem` says why. */
  outcome: Decision
  problem: string | null
  budget_exhausted: boolean
  /** Whether every required check passed; null unless the baseline is known to pass. */
  correct: boolean | null
  evaluation: Evaluated | null
}

interface Evaluated {
  plan_hash: string
  baseline_hash: string
  /** A hash of the profile, resources and tools that judged it. */
  judged_by: string
  deltas: Record<string, number | null>
  evaluator_seconds: number | null
}

export type Extra = Cell & { reason: 'not planned' | 'repeated'; evaluation: string | null }

export type Verify = (folder: string) => Verification

/** Of two records for one attempt, the earlier by `order` counts, so that a retry cannot replace a miss. */
export function reconcile(
  manifest: ExperimentManifest,
  trials: readonly RefactorRecord[],
  verify: Verify,
): { attempts: PlannedRefactor[]; extra: Extra[] } {
  const byCell = groupBy(
    trials.toSorted((a, b) => (a.order ?? Number.MAX_VALUE) - (b.order ?? Number.MAX_VALUE)),
    keyOf,
  )
  const cells = plannedCells(manifest)
  const planned = new Set(cells.map(keyOf))
  const extra = [...byCell]
    .toSorted(([a], [b]) => compareText(a, b))
    .flatMap(([key, same]) =>
      same.slice(planned.has(key) ? 1 : 0).map(({ corpus, task, arm, repetition, evaluation }): Extra => {
        const reason = planned.has(key) ? 'repeated' : 'not planned'
        return { corpus, task, arm, repetition, reason, evaluation: evaluation ?? null }
      }),
    )
  return { attempts: cells.map((cell) => attemptOf(cell, byCell.get(keyOf(cell))?.[0], manifest, verify)), extra }
}

function keyOf({ corpus, task, arm, repetition }: Cell): string {
  return canonicalJson([corpus, task, repetition, arm])
}

function plannedCells({ corpora, arms, repetitions }: ExperimentManifest): Cell[] {
  const repeats = Array.from({ length: repetitions }, (_, repetition) => repetition)
  return corpora.flatMap(({ id: corpus, tasks }) =>
    tasks.flatMap((task) => repeats.flatMap((repetition) => arms.map((arm) => ({ corpus, task, arm, repetition })))),
  )
}

function attemptOf(
  cell: Cell,
  trial: RefactorRecord | undefined,
  manifest: ExperimentManifest,
  verify: Verify,
): PlannedRefactor {
  const known = { ...cell, trial: trial ?? null, budget_exhausted: trial !== undefined && isExhausted(trial, manifest) }
  const without = (problem: string, outcome: Decision = 'incomplete'): PlannedRefactor => ({
    ...known,
    outcome,
    problem,
    correct: null,
    evaluation: null,
  })
  if (!trial) return without('no trial record')
  if (!trial.evaluation) return without('no evaluation')
  const verified = verify(trial.evaluation)
  if (verified.state === 'incomplete') return without(`its evaluation does not verify: ${verified.problems[0]}`)
  if (verified.state === 'experiment') return without('its evaluation is the folder of an experiment')
  const { plan, report } = verified
  if (!plan) return without('a tree could not be captured', 'invalid')
  if (trial.source_hash !== undefined && trial.source_hash !== plan.baseline.source_hash) {
    return without("it started from another tree than its evaluation's baseline", 'invalid')
  }
  const isEligible = report.decision !== 'invalid' && report.decision !== 'baseline_ineligible'
  const required = report.checks.filter((check) => check.required)
  return {
    ...known,
    outcome: report.decision,
    problem: null,
    correct: isEligible ? required.every(({ candidate }) => candidate?.status === 'passed') : null,
    evaluation: {
      plan_hash: plan.plan_hash,
      baseline_hash: plan.baseline.source_hash,
      judged_by: judgeOf(plan),
      deltas: report.decision === 'invalid' ? {} : mapDeltas(report.deltas),
      evaluator_seconds: report.duration_ms === null ? null : report.duration_ms / 1000,
    },
  }
}

function mapDeltas(
  deltas: Record<string, { delta: number | null; unit: string; claimed_by?: string }>,
): Evaluated['deltas'] {
  // Claims by different producers, or in different units, are not one population.
  const nameOf = (key: string, unit: string, producer?: string): string =>
    producer ? `${key} (${unit}, claimed by ${producer})` : key
  return Object.fromEntries(
    Object.entries(deltas).map(([key, { delta, unit, claimed_by }]) => [nameOf(key, unit, claimed_by), delta]),
  )
}

/** Resources count by content, since two machines keep them in different places. */
function judgeOf({ profile, resources, tools }: EvaluationPlan): string {
  const names = profile.evaluator_resources.map((path) => basename(path))
  return fingerprint([{ ...profile, evaluator_resources: names }, Object.values(resources).toSorted(), tools])
}

function isExhausted(
  { budget_exhausted, tokens, elapsed_seconds, cost }: RefactorRecord,
  { budgets }: ExperimentManifest,
): boolean {
  const isOver = (used: { value: number } | null | undefined, most = Infinity): boolean => (used?.value ?? 0) > most
  return (
    budget_exhausted ||
    isOver(tokens, budgets.tokens) ||
    isOver(elapsed_seconds, budgets.elapsed_seconds) ||
    isOver(cost, budgets.cost?.[cost?.currency ?? ''])
  )
}
