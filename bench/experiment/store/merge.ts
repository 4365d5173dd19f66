import { InputError } from '../../files/index.js'
import { canonicalJson, compareText, groupBy } from '../../text/index.js'
import { planDifferences } from '../plan/plan-changes.js'
import type { Plan } from '../plan/plan.js'
import { describeCell, isMeasured, recordKey, type TrialRecord } from '../record.js'
import { blocksOf, countTrials } from '../plan/schedule.js'
import { withEarlierAttempts } from './earlier-attempts.js'
import type { RunData } from './journal.js'

export interface NamedRun extends RunData {
  /** What the user named, for messages. */
  path: string
}

export interface Merged extends RunData {
  warnings: string[]
}

interface SourcedPlan {
  plan: Plan
  path: string
}

/** One record for each trial and one plan for each run and suite, whatever the order of the sources. */
export function mergeSources(sources: readonly NamedRun[]): Merged {
  const sourced = sources.flatMap(({ plans, path }) => plans.map((plan) => ({ plan, path })))
  const copies = [...groupBy(sourced, ({ plan }) => JSON.stringify([plan.run, plan.suite])).values()]
  // A resumed run's plan only ever grows, so the largest is the latest.
  const latest = copies.flatMap((same) => same.toSorted((a, b) => sizeOf(b.plan) - sizeOf(a.plan)).slice(0, 1))
  for (const sameSuite of groupBy(latest, ({ plan }) => plan.suite).values()) requireOneSetOfShards(sameSuite)
  requireNoReplayOfAnother(latest)
  const warnings = copies.flatMap(([first, second]) =>
    first && second
      ? [`${nameOf(first.plan)} is doubled: ${first.path} and ${second.path} hold the same run. It counts once.`]
      : [],
  )
  return { plans: latest.map(({ plan }) => plan), records: settleRecords(sources), warnings: [...new Set(warnings)] }
}

function sizeOf(plan: Plan): number {
  return countTrials(blocksOf(plan))
}

function nameOf({ shard, run }: Plan): string {
  return shard ? `Shard ${shard.index}/${shard.count}` : `Run ${run ?? 'without an id'}`
}

function requireOneSetOfShards(plans: readonly SourcedPlan[]): void {
  const first = plans.find(({ plan }) => plan.shard)
  if (!first) return
  for (const { plan, path } of plans) {
    const differences =
      plan.shard?.count === first.plan.shard?.count ? planDifferences(first.plan, plan) : ['it is split another way']
    if (differences.length > 0) {
      throw new InputError(
        `${path}: ${nameOf(plan)} of ${plan.suite} is from another plan than ${first.path}: ${differences.join('; ')}. Leave one out, or run it again.`,
      )
    }
  }
  for (const [one, other] of groupBy(plans, ({ plan }) => plan.shard?.index).values()) {
    if (one && other)
      throw new InputError(`${nameOf(one.plan)} is doubled: ${one.path} and ${other.path} both ran it. Leave one out.`)
  }
}

function requireNoReplayOfAnother(plans: readonly SourcedPlan[]): void {
  const byEvidence = groupBy(plans, ({ plan }) => JSON.stringify([plan.replayOf ?? plan.run, plan.suite, plan.shard]))
  for (const [one, other] of byEvidence.values()) {
    if (one && other) {
      throw new InputError(
        `${one.path} and ${other.path} rest on the same model replies, which would count twice. Leave one out.`,
      )
    }
  }
}

function settleRecords(sources: readonly NamedRun[]): TrialRecord[] {
  const kept = new Map<string, { record: TrialRecord; path: string }>()
  for (const { records, path } of sources) {
    for (const record of withEarlierAttempts(records)) {
      const key = recordKey(record)
      const rival = kept.get(key)
      if (!rival || supersedes(record, rival.record, [rival.path, path])) kept.set(key, { record, path })
    }
  }
  return [...kept.values()].map(({ record }) => record)
}

/** An errored record stands over a skipped one, since it may hold a bill. */
const STANDING = { skipped: 0, errored: 1, failed: 2, passed: 2 }

/** Only a record that measured nothing gives way. Between two alike the choice is arbitrary, but never by their order. */
function supersedes(record: TrialRecord, rival: TrialRecord, paths: string[]): boolean {
  if (STANDING[record.status] !== STANDING[rival.status]) return STANDING[record.status] > STANDING[rival.status]
  const essence = ({ status, mock, metrics, hashes }: TrialRecord): string =>
    canonicalJson({ status, mock, metrics, hashes })
  if (!isMeasured(record) || essence(record) === essence(rival)) {
    return compareText(canonicalJson(record), canonicalJson(rival)) > 0
  }
  throw new InputError(
    `${[...new Set(paths)].join(' and ')}: two records of ${describeCell(record)} conflict. Remove one, or give each run its own "run" id.`,
  )
}
