import { canonicalJson, groupBy } from '../../text/index.js'
import type { PlannedRefactor, Cell } from './attempts.js'
import { factors, type ExperimentManifest, type RefactorRecord } from './formats.js'

/** One arm's attempt beside the control's, for the same corpus, task and repetition. */
export interface TrialPair extends Cell {
  outcomes: [control: PlannedRefactor['outcome'], arm: PlannedRefactor['outcome']]
  /** Both attempts have a trial record. */
  complete: boolean
  /** What differs besides the interventions. */
  confounded_by: string[]
}

export function blockOf({ corpus, task, repetition }: Cell): string {
  return canonicalJson([corpus, task, repetition])
}

export function pairUp(attempts: readonly PlannedRefactor[], manifest: ExperimentManifest): TrialPair[] {
  return [...groupBy(attempts, blockOf).values()].flatMap(([control, ...others]) => {
    if (!control) return []
    return others.map((other): TrialPair => {
      const { corpus, task, arm, repetition } = other
      const complete = control.trial !== null && other.trial !== null
      const confounds = confoundsOf(control, other, manifest)
      return {
        corpus,
        task,
        arm,
        repetition,
        outcomes: [control.outcome, other.outcome],
        complete,
        confounded_by: confounds,
      }
    })
  })
}

function confoundsOf(
  control: PlannedRefactor,
  other: PlannedRefactor,
  { interventions, controls }: ExperimentManifest,
): string[] {
  const trials = [control.trial, other.trial].filter((trial): trial is RefactorRecord => trial !== null)
  const differ = (values: unknown[]): boolean => new Set(values.map((value) => canonicalJson(value ?? null))).size > 1
  const known = (read: (attempt: PlannedRefactor) => string | undefined): string[] =>
    [control, other].flatMap((attempt) => read(attempt) ?? [])
  const uncontrolled = factors.filter((factor) => {
    const wanted = controls[factor] === undefined ? [] : [controls[factor]]
    return !interventions.includes(factor) && differ([...wanted, ...trials.map((trial) => trial[factor])])
  })
  return [
    ...uncontrolled,
    ...(differ(known(({ evaluation, trial }) => evaluation?.baseline_hash ?? trial?.source_hash)) ? ['source'] : []),
    ...(differ(known(({ evaluation }) => evaluation?.judged_by)) ? ['evaluation profile or tools'] : []),
  ]
}
