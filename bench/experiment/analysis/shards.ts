import { groupBy } from '../../text/index.js'
import type { Plan } from '../plan/plan.js'

/** The shards, as "2/3", that some sharded suite has no plan for. */
export function missingShards(plans: readonly Plan[]): string[] {
  const sharded = plans.flatMap(({ suite, shard }) => (shard ? [{ suite, ...shard }] : []))
  const missing = [...groupBy(sharded, ({ suite }) => suite).values()].flatMap((shards) => {
    const count = shards[0]?.count ?? 0
    const held = new Set(shards.map(({ index }) => index))
    return Array.from({ length: count }, (_, index) => index + 1)
      .filter((index) => !held.has(index))
      .map((index) => `${index}/${count}`)
  })
  return [...new Set(missing)]
}
