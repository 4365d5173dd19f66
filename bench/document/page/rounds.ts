import type { GridTask, GridTrial } from '../trial-grid.js'

/** One repeat of a task, in all arms. */
export interface Round {
  repeat: number
  /** Merged runs may hold a repeat more than once. This counts them from 0. */
  copy: number
  /** By arm. */
  trials: (GridTrial | undefined)[]
}

export function roundsOf({ arms }: GridTask): Round[] {
  const rounds = new Map<string, Round>()
  for (const [arm, trials] of arms.entries()) {
    let copy = 0
    for (const [index, trial] of trials.entries()) {
      copy = trials[index - 1]?.repeat === trial.repeat ? copy + 1 : 0
      const key = `${trial.repeat} ${copy}`
      const round = rounds.get(key) ?? { repeat: trial.repeat, copy, trials: arms.map(() => undefined) }
      round.trials[arm] = trial
      rounds.set(key, round)
    }
  }
  return [...rounds.values()].toSorted((a, b) => a.repeat - b.repeat)
}

/** The round to open when a link names none: one where the arms differ, else one that did not pass. */
export function mostTelling(rounds: readonly Round[]): Round | undefined {
  return (
    rounds.find(({ trials }) => new Set(trials.map((trial) => trial?.status)).size > 1) ??
    rounds.find(({ trials }) => trials.some((trial) => trial?.status !== 'passed')) ??
    rounds[0]
  )
}
