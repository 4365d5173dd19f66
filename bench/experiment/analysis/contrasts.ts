import { mean } from '../../stats/index.js'
import { behaviourNames, behaviourWords, type BehaviourName } from '../explanation.js'
import type { TrialRecord } from '../record.js'
import { readBehaviour, taskMeans, type ArmRecords } from './arm.js'
import { pairTasks } from './effect.js'

/** One thing that an arm did more than the other, on the tasks where it was seen in both. */
export interface Contrast {
  behaviour: BehaviourName
  more: { arm: string; mean: number }
  less: { arm: string; mean: number }
  /** A trial of the arm that did it more, from the task on which the two lie furthest apart. */
  example: TrialRecord
}

/** Smaller differences are not worth a sentence: ten points of a rate, or a tenth of a count. */
const LEAST_WEIGHT = 0.1

/** Where two arms behaved differently, most first. */
export function contrastsBetween(baseline: ArmRecords, candidate: ArmRecords): Contrast[] {
  return behaviourNames
    .flatMap((name) => contrastIn(name, baseline, candidate) ?? [])
    .filter(({ weight }) => weight >= LEAST_WEIGHT)
    .toSorted((a, b) => b.weight - a.weight)
}

function contrastIn(
  behaviour: BehaviourName,
  baseline: ArmRecords,
  candidate: ArmRecords,
): (Contrast & { weight: number }) | undefined {
  const read = readBehaviour(behaviour)
  const paired = pairTasks(taskMeans(baseline, read), taskMeans(candidate, read))
  if (paired.length === 0) return undefined
  const rises = mean(paired.map(({ a, b }) => b - a)) > 0
  const [more, less] = rises ? [candidate, baseline] : [baseline, candidate]
  const tasks = paired.map(({ task, a, b }) => ({ task, high: rises ? b : a, low: rises ? a : b }))
  const [widest] = tasks.toSorted((x, y) => y.high - y.low - (x.high - x.low))
  const [example] = (more.byTask.get(widest?.task ?? '') ?? []).toSorted((x, y) => (read(y) ?? -1) - (read(x) ?? -1))
  // Relative to each task's own size, so that one huge diff does not speak for the run.
  const isRate = behaviourWords[behaviour].scale === 'rate'
  const weight = mean(tasks.map(({ high, low }) => (high - low) / (isRate ? 1 : Math.max(high, low, 1))))
  return (
    example && {
      behaviour,
      more: { arm: more.name, mean: mean(tasks.map(({ high }) => high)) },
      less: { arm: less.name, mean: mean(tasks.map(({ low }) => low)) },
      example,
      weight,
    }
  )
}
