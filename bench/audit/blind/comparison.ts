import { groupBy } from '../../text/index.js'
import type { Vote } from '../classify.js'
import { NOT_COVERED, SAME_BEHAVIOUR, stated, type Comparison } from '../replies.js'
import type { Sibling } from '../subject.js'

/** Code that holds the behaviour of this many other requirements, without their tags, is a cluster under one tag. */
const CLUSTER_SIZE = 2

/** Each difference once, with every run that it was listed for. */
export function tidied(comparison: Comparison): Comparison {
  const alike = groupBy(stated(comparison.differences), ({ summary, coveredBy }) => `${coveredBy} ${summary}`)
  const differences = [...alike.values()].flatMap((repeats) => {
    const runs = [...new Set(repeats.flatMap((repeat) => repeat.runs))]
    return repeats[0] ? [{ ...repeats[0], runs }] : []
  })
  return { ...comparison, differences }
}

/**
 * A run drifts when it shows a cluster, or a difference that no sibling requirement covers. It also drifts when its
 * main behaviour differs and it lists no reason. Without that rule, a model that left its list empty would make
 * everything look coherent.
 */
export function votesOf(comparison: Comparison, siblings: readonly Sibling[]): Vote[] {
  return comparison.runs.map(({ main }, index) => {
    const own = comparison.differences.filter(({ runs }) => runs.includes(index + 1))
    const unexplained = own.length === 0 && main !== SAME_BEHAVIOUR
    const drifts = unexplained || own.some(({ coveredBy }) => coveredBy === NOT_COVERED) || isCluster(own, siblings)
    return drifts ? (`drifts:${main}` as const) : 'agrees'
  })
}

export function isCluster(differences: readonly { coveredBy: string | null }[], siblings: readonly Sibling[]): boolean {
  const untagged = siblings.filter(({ id, tagged }) => !tagged && differences.some(({ coveredBy }) => coveredBy === id))
  return untagged.length >= CLUSTER_SIZE
}
