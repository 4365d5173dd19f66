import type { Action, Classification, DirectionResult } from './result.js'

/**
 * A run either agrees with the original, or drifts and names its main behaviour. Runs with the same name drift in the
 * same way.
 */
export type Vote = 'agrees' | `drifts:${string}`
type Consensus = DirectionResult['verdict']

/** A split direction is run again at this size, where all but one must agree. */
export const RERUN_SIZE = 5
const DECIDING_SHARE = 4 / 5

function largestCamp(votes: readonly Vote[]): { vote: Vote | undefined; size: number } {
  const camps = [...new Set(votes)].map((vote) => ({ vote, size: votes.filter((other) => other === vote).length }))
  return camps.toSorted((a, b) => b.size - a.size)[0] ?? { vote: undefined, size: 0 }
}

/** Whether the runs split, and more of them could still decide it. */
export function needsRerun(votes: readonly Vote[]): boolean {
  const dissent = votes.length - largestCamp(votes).size
  return votes.length < RERUN_SIZE && dissent === 1
}

/** `earlier` are the votes that caused a rerun. If the majority has changed since then, the result is still split. */
export function verdictOf(votes: readonly Vote[], earlier: readonly Vote[] = []): Consensus {
  const { vote, size } = largestCamp(votes)
  const decided = vote !== undefined && (size === votes.length || size / votes.length >= DECIDING_SHARE)
  const against = earlier.filter((first) => (first === 'agrees') !== (vote === 'agrees')).length
  if (!decided || against > earlier.length / 2) return 'inconsistent'
  return vote === 'agrees' ? 'agrees' : 'drifts'
}

/** Variance is checked first: when one direction's runs disagree, the two directions cannot be compared. */
export function classify(a: Consensus, b: Consensus): Classification {
  if (a === 'inconsistent' || b === 'inconsistent') return 'INCONSISTENT-BLIND'
  if (a === 'agrees') return b === 'agrees' ? 'BD-COHERENT' : 'B-ONLY-DRIFT'
  return b === 'agrees' ? 'A-ONLY-DRIFT' : 'BIDIRECTIONAL-DRIFT'
}

const ACTIONS: Record<Classification, Action> = {
  'BD-COHERENT': 'acknowledged-coherent',
  'A-ONLY-DRIFT': 'advisory',
  'B-ONLY-DRIFT': 'reconcile-EARS',
  'BIDIRECTIONAL-DRIFT': 'reconcile-EARS',
  'INCONSISTENT-BLIND': 'reconcile-EARS',
  UNANNOTATABLE: 'advisory',
}

export function actionFor(classification: Classification, possibleBug: boolean): Action {
  return classification === 'BIDIRECTIONAL-DRIFT' && possibleBug ? 'reconcile-code' : ACTIONS[classification]
}
