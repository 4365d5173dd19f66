import type { z } from 'zod'
import type { SuiteSummary } from './results.js'
import { isMeasured, type TrialRecord } from '../record.js'
import type { Block } from '../../document/index.js'

/** How an instrument's records appear in the report. */
export interface Section {
  /** Its own part of the suite's section. */
  overview?: (records: readonly TrialRecord[], suite: SuiteSummary) => Block[]
  /** What all trials of this record's task share. */
  task?: (record: TrialRecord) => Block[]
  /** Undefined when the record's detail is not the instrument's, which is then shown as it is. */
  trial?: (record: TrialRecord) => Block[] | undefined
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

/** A titled text, or nothing when there is none. */
export function textBlock(title: string, text: string | undefined): Block[] {
  return text ? [{ kind: 'text', title, text }] : []
}
