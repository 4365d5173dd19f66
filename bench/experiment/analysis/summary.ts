import { compareText, groupBy } from '../../text/index.js'
import { addSpending, type Spending } from '../../model/index.js'
import type { MetricSpec } from '../plan/plan.js'
import { compareRecords, isMeasured, SCHEMA_VERSION, type TrialRecord } from '../record.js'
import { blocksWithout, countTrials } from '../plan/schedule.js'
import type { RunData } from '../store/journal.js'
import { armRecords, summarizeArm, summarizeCell } from './arm.js'
import { compareArms } from './comparisons.js'
import { notesOn } from './notes.js'
import { whyOwnChoice } from './own-choice.js'
import type { Provenance, Results, SuiteSummary } from './results.js'
import { describeStopping, stoppingOf } from './savings.js'
import { missingShards } from './shards.js'
import { plansGoingOn } from './stopping.js'

export interface SummaryOptions {
  /** Keeps only these arms, the first as the baseline, in each suite that has any of them. */
  arms?: readonly string[]
  /** Directions and scales for records that came without a plan. */
  knownMetrics?: Record<string, MetricSpec>
}

/** Every figure of a run, as a pure function of its plans and records. Their order does not matter. */
export function summarize({ plans, records }: RunData, options: SummaryOptions = {}): Results {
  const ordered = records.toSorted(compareRecords)
  const recordsBySuite = groupBy(ordered, ({ suite }) => suite)
  const plansBySuite = groupBy(
    plans.toSorted((a, b) => compareText(a.run ?? '', b.run ?? '')),
    ({ suite }) => suite,
  )
  const names = distinct([...plansBySuite.keys(), ...recordsBySuite.keys()]).toSorted(compareText)
  const suites = names.map(
    (name) =>
      [
        name,
        summarizeSuite({ plans: plansBySuite.get(name) ?? [], records: recordsBySuite.get(name) ?? [] }, options),
      ] as const,
  )
  const missing = missingShards(plans)
  return {
    schemaVersion: SCHEMA_VERSION,
    mock: ordered.some(({ mock }) => mock),
    partial: missing.length > 0 || suites.some(([, { neverRan }]) => neverRan > 0),
    missingShards: missing,
    provenance: provenanceOf(ordered),
    bill: billOf(ordered),
    suites: Object.fromEntries(suites),
  }
}

function summarizeSuite({ plans, records: all }: RunData, options: SummaryOptions): SuiteSummary {
  const armOrder = chooseArms({ plans, records: all }, options.arms)
  const records = all.filter(({ arm }) => armOrder.includes(arm))
  const byArm = groupBy(records, ({ arm }) => arm)
  const arms = armOrder.map((name) => armRecords(name, byArm.get(name) ?? []))
  const metrics = metricsOf({ plans, records }, options.knownMetrics)
  const metricNames = Object.keys(metrics)
  const plannedTasks = plans.flatMap(({ tasks }) => tasks)
  const groups = new Map(plannedTasks.map(({ id, group }) => [id, group]))
  const tasks = distinct([...groups.keys(), ...records.map(({ task }) => task)]).map((id) => ({
    id,
    arms: Object.fromEntries(arms.map(({ name, byTask }) => [name, summarizeCell(byTask.get(id) ?? [], metricNames)])),
  }))
  const repeats = tasks
    .flatMap((task) => Object.values(task.arms))
    .reduce((most, { trials }) => Math.max(most, trials), 0)
  // The rule went by every arm of the run, whichever are shown.
  const stopEarly = stoppingOf({ plans, records: all })
  const selected = plansGoingOn({ plans, records: all }).map((plan) => ({
    ...plan,
    arms: plan.arms.filter(({ name }) => armOrder.includes(name)),
  }))
  return {
    armOrder,
    arms: Object.fromEntries(arms.map((arm) => [arm.name, summarizeArm(arm, metricNames)])),
    comparisons: compareArms(arms, metrics, {
      groupOf: (task) => groups.get(task),
      flaw: whyOwnChoice({ plans, records }),
      repeats,
      look: stopEarly?.look,
    }),
    metrics,
    tasks,
    repeats,
    neverRan: countTrials(blocksWithout(records, selected)),
    ...(stopEarly && { stopEarly }),
    neverPassed: tasks.flatMap(({ id, arms: cells }) => {
      const outcomes = Object.values(cells)
      return outcomes.some(({ failed }) => failed > 0) && outcomes.every(({ passed }) => passed === 0) ? [id] : []
    }),
    provenance: provenanceOf(records),
    isolation: distinct(records.flatMap(({ isolation }) => isolation ?? [])).toSorted(compareText),
    notes: [...(stopEarly ? [describeStopping(stopEarly)] : []), ...notesOn(plans, arms)],
  }
}

function chooseArms({ plans, records }: RunData, wanted: readonly string[] = []): string[] {
  const planned = plans.flatMap(({ arms }) => arms.map(({ name }) => name))
  const known = distinct([...planned, ...distinct(records.map(({ arm }) => arm)).toSorted(compareText)])
  const chosen = distinct(wanted).filter((name) => known.includes(name))
  return chosen.length > 0 ? chosen : known
}

/** The metrics that some record has: the declared ones first, in their order. */
function metricsOf({ plans, records }: RunData, known: Record<string, MetricSpec> = {}): Record<string, MetricSpec> {
  const declared = new Map(
    plans.length > 0 ? plans.flatMap(({ metrics }) => Object.entries(metrics)) : Object.entries(known),
  )
  const present = new Set<string>()
  for (const record of records)
    if (isMeasured(record)) for (const name of Object.keys(record.metrics)) present.add(name)
  const names = distinct([...declared.keys(), ...[...present].toSorted(compareText)]).filter((name) =>
    present.has(name),
  )
  return Object.fromEntries(names.map((name) => [name, declared.get(name) ?? {}]))
}

function provenanceOf(records: readonly TrialRecord[]): Provenance {
  return {
    records: records.length,
    mock: records.filter(({ mock }) => mock).length,
    replayed: records.filter(({ replayed }) => replayed).length,
  }
}

function billOf(records: readonly TrialRecord[]): Spending {
  const bills = records.flatMap(({ bill }) => bill ?? [])
  return bills.length > 0 ? bills.reduce(addSpending) : { tokens: null, costUsd: null }
}

function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)]
}
