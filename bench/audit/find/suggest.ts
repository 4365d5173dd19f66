import { hasCode, hasTest, type Inventory, type Requirement } from '../inventory/inventory.js'
import { requirementsNamed } from '../scope/selection.js'
import { findCandidates, type Candidate } from './candidates.js'

export interface Suggested extends Requirement {
  /** Only of the kinds that it lacks: production code, tests, or both. */
  candidates: Candidate[]
}

/** Each of these requirements, with candidates for what it lacks. */
export async function withCandidates(inventory: Inventory, requirements: readonly Requirement[]): Promise<Suggested[]> {
  const found = await findCandidates(
    inventory,
    requirements.filter((one) => !hasCode(one) || !hasTest(one)),
  )
  return requirements.map((one) => ({
    ...one,
    candidates: (found.get(one.id) ?? []).filter(({ test }) => (test ? !hasTest(one) : !hasCode(one))),
  }))
}

/** For an audit: gives production candidates to the requirements without code, or to those of them that are named. */
export async function withCodeCandidates(inventory: Inventory, ids: readonly string[]): Promise<Inventory> {
  const named = ids.length > 0 ? requirementsNamed(ids, inventory) : inventory.requirements
  const found = await findCandidates(
    inventory,
    named.filter((one) => !hasCode(one)),
  )
  const requirements = inventory.requirements.map((one) => ({
    ...one,
    candidates: found.get(one.id)?.filter(({ test }) => !test),
  }))
  return { ...inventory, requirements }
}

/** The candidates by the names that `--confirm` takes: 1, 2, … for production code, and t1, t2, … for tests. */
export function byPick(candidates: readonly Candidate[]): Map<string, Candidate> {
  return new Map(
    [false, true].flatMap((kind) =>
      candidates.filter(({ test }) => test === kind).map((one, at) => [`${kind ? 't' : ''}${at + 1}`, one] as const),
    ),
  )
}
