import type { z } from 'zod'
import type { Block } from '../../document/index.js'
import type { MetricSpec } from '../plan/plan.js'
import { isMeasured, type TrialRecord } from '../record.js'
import type { SuiteSummary } from './results.js'

type Records = readonly TrialRecord[]

/** What an instrument adds to the report of a run. */
export interface InstrumentReport {
  /** What a reader must know about a suite before trusting its figures. */
  notes?: (records: Records) => string[]
  /** Shown above a suite's tasks. */
  overview?: (records: Records, suite: SuiteSummary) => Block[]
  /** Shown below a suite's tables. */
  appendix?: (records: Records, suite: SuiteSummary) => Block[]
  /** What all trials of this record's task share. */
  task?: (record: TrialRecord) => Block[]
  /** One trial's details. With undefined, they are shown as JSON. */
  trial?: (record: TrialRecord) => Block[] | undefined
  /** Shown once after all suites, given the whole run's records. */
  acrossSuites?: (records: Records) => Block[]
  /** Files of its own by name, given the whole run's records. */
  files?: (records: Records) => Record<string, string>
  /** How to read records that another program wrote: they have no plan to define their metrics. */
  unplanned?: { metrics: Record<string, MetricSpec>; addMetrics: (records: Records) => TrialRecord[] }
}

/** The measured records that carry this kind of detail. */
export function withDetail<Detail>(
  records: readonly TrialRecord[],
  schema: z.ZodType<Detail>,
): { record: TrialRecord; detail: Detail }[] {
  return records.filter(isMeasured).flatMap((record) => {
    const detail = schema.safeParse(record.detail).data
    return detail === undefined ? [] : [{ record, detail }]
  })
}
