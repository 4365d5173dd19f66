import { groupBy } from '../../text/index.js'
import type { Delta, Deltas } from '../metrics/deltas.js'
import { thresholdKinds, type Profile, type Threshold } from '../profile.js'
import { finding, type Objection } from './finding.js'

const FIGURES = {
  absolute_maximum: 'after',
  delta_maximum: 'delta',
  percentage_delta_maximum: 'percent',
} as const satisfies Record<(typeof thresholdKinds)[number], keyof Delta>

const NO_EVIDENCE = 'no evidence was imported'

export function metricFindings(deltas: Deltas, profile: Pick<Profile, 'required_metrics' | 'thresholds'>): Objection[] {
  return [
    ...profile.required_metrics.flatMap((name) => onRequired(name, deltas)),
    ...profile.thresholds.flatMap((threshold) => onThreshold(threshold, deltas[threshold.metric])),
    ...onUnavailable(deltas),
  ]
}

function onRequired(name: string, deltas: Deltas): Objection[] {
  // A group is there when its count is: a tree without functions has no median, and is still measured.
  const key = name === 'complexity' ? 'complexity.count' : name === 'duplication' ? 'duplication.clones' : name
  const reason = deltas[key] ? deltas[key].reason : NO_EVIDENCE
  if (reason === undefined) return []
  return [finding('incomplete', 'metric_required', `The required metric ${name} cannot be compared: ${reason}.`)]
}

function onThreshold(threshold: Threshold, delta: Delta | undefined): Objection[] {
  return thresholdKinds.flatMap((kind) => {
    const maximum = threshold[kind]
    if (maximum === undefined) return []
    const value = delta?.[FIGURES[kind]] ?? null
    const rule = `The ${kind} of ${threshold.metric} is ${maximum}`
    if (value !== null)
      return value > maximum ? [finding('rejected', 'threshold', `${rule}, and the candidate is at ${value}.`)] : []
    const why = delta ? (delta.reason ?? 'a baseline of zero has no percentage') : NO_EVIDENCE
    return [finding('incomplete', 'threshold_undecided', `${rule}, which cannot be checked: ${why}.`)]
  })
}

/** What only the candidate made unmeasurable is its own doing, and is put before the reviewer. */
function onUnavailable(deltas: Deltas): Objection[] {
  const byReason = groupBy(Object.entries(deltas), ([, { reason }]) => reason)
  return [...byReason].flatMap(([reason, entries]) => {
    if (reason === undefined) return []
    const names = [...new Set(entries.map(([key]) => shortName(key, deltas)))].join(', ')
    const isNew = entries.some(
      ([key, { before, after }]) => before !== null && after === null && /count|clones/.test(key),
    )
    return [finding(isNew ? 'warning' : 'note', 'metric_unavailable', `Not compared (${names}): ${reason}.`)]
  })
}

/** A group's name stands for a metric only when none of the group was compared. */
function shortName(key: string, deltas: Deltas): string {
  const [group = key] = key.split('.', 1)
  const members = Object.entries(deltas).filter(([other]) => other.startsWith(`${group}.`))
  return members.every(([, { reason }]) => reason !== undefined) ? group : key
}
