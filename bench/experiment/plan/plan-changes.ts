import { canonicalJson, listSome } from '../../text/index.js'
import { NOT_APPLIED, storable } from '../define/conditions.js'
import type { Plan } from './plan.js'

/** How `later` differs from `earlier` in ways that would make their records measure different things. */
export function planConflicts(earlier: Plan, later: Plan): string[] {
  const hashes = new Map(later.tasks.map(({ id, hash }) => [id, hash]))
  const dropped = earlier.tasks.filter(({ id }) => !hashes.has(id)).map(({ id }) => id)
  const changed = earlier.tasks.filter(({ id, hash }) => hashes.has(id) && hashes.get(id) !== hash).map(({ id }) => id)
  const [wasFirst, isFirst] = [earlier.arms[0]?.name, later.arms[0]?.name]
  return [
    ...(earlier.mock === later.mock
      ? []
      : [`it was ${earlier.mock ? 'mock, and is now live' : 'live, and is now mock'}`]),
    ...changedParts(
      { seed: earlier.seed, ...storable(earlier.conditions) },
      { seed: later.seed, ...storable(later.conditions) },
    ),
    ...changedParts(
      { '--only-repeat': earlier.onlyRepeat, 'the replayed run': earlier.replayOf },
      { '--only-repeat': later.onlyRepeat, 'the replayed run': later.replayOf },
    ),
    ...(earlier.scorer === later.scorer ? [] : ['the source of score() changed']),
    ...(later.repeats < earlier.repeats ? [`repeats fell from ${earlier.repeats} to ${later.repeats}`] : []),
    ...(dropped.length > 0 ? [`it no longer has task ${listSome(dropped)}`] : []),
    ...(changed.length > 0 ? [`the content of task ${listSome(changed)} changed`] : []),
    ...(wasFirst === isFirst ? [] : [`the baseline changed from ${wasFirst} to ${isFirst}`]),
    ...earlier.arms.flatMap(({ name, fingerprint }) => {
      const arm = later.arms.find((each) => each.name === name)
      if (!arm) return [`it no longer has arm ${name}`]
      return changedParts(fingerprint ?? {}, arm.fingerprint ?? {}).map((change) => `arm ${name}: ${change}`)
    }),
  ]
}

/** What `later` has more of. */
export function planAdditions(earlier: Plan, later: Plan): string[] {
  return [
    ...(later.repeats > earlier.repeats ? [`repeats rose from ${earlier.repeats} to ${later.repeats}`] : []),
    ...(later.tasks.length > earlier.tasks.length ? ['it has more tasks'] : []),
    ...(later.arms.length > earlier.arms.length ? ['it has more arms'] : []),
  ]
}

/** What a run has gained, in any of its suites, since they may share a file. */
export interface Gains {
  tasks: boolean
  any: boolean
}

/** The code and data behind a suite that changed, other than to give the run what it gained. */
export function sourceChanges({ sources: before }: Plan, { sources: after }: Plan, gains: Gains): string[] {
  if (!before || !after) return []
  const changed = Object.keys({ ...before, ...after }).filter((name) => {
    const [was, is] = [before[name], after[name]]
    if (was?.hash === is?.hash) return false
    if (!was) return !gains.any
    const namesMore = gains.any && (is?.names ?? 0) > (was.names ?? 0)
    return !namesMore && !(was.extensible && gains[was.extensible])
  })
  return changed.length > 0 ? [`${listSome(changed)} changed`] : []
}

/** Every difference between two plans that must be one, as those of shards and queue workers must. */
export function planDifferences(one: Plan, other: Plan): string[] {
  const differences = [
    ...planConflicts(one, other),
    ...planAdditions(one, other),
    ...sourceChanges(one, other, { tasks: false, any: false }),
  ]
  const reordered = differences.length === 0 && one.tasks.some(({ id }, index) => other.tasks[index]?.id !== id)
  return reordered ? ['its tasks are in another order'] : differences
}

function changedParts(before: Record<string, unknown>, after: Record<string, unknown>): string[] {
  const show = (value: unknown): string => (typeof value === 'string' ? value : (canonicalJson(value) ?? 'not set'))
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((part) => before[part] !== after[part] && ![before[part], after[part]].includes(NOT_APPLIED))
    .map((part) =>
      part === 'source'
        ? "its function's source changed"
        : `${part} changed from ${show(before[part])} to ${show(after[part])}`,
    )
}
