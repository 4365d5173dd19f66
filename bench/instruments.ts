import { audit } from './audit/instrument.js'
import { edits } from './edits/instrument.js'
import type { Section, TrialRecord } from './experiment/index.js'
import type { Instrument } from './instrument/index.js'
import { intent } from './intent/instrument.js'
import { simplify } from './simplify/instrument.js'
import { specs } from './specs/instrument.js'

type Records = readonly TrialRecord[]

/** What an instrument adds to the reports. Each part loads on need, since cold start counts. */
interface InstrumentReports {
  /** A key of its records' detail. It is known by that, since users name their suites freely. */
  key: string
  html: () => Promise<{ section: Section }>
  /** Its part of results.md. */
  markdown?: (records: Records) => Promise<string>
  /** Files of its own, by name. */
  files?: (records: Records) => Promise<Record<string, string>>
}

const list = [intent, edits, audit, specs, simplify] as const

/** Each instrument with its own type, from which `Config` takes its keys. */
export type InstrumentList = typeof list

/** Their order is the order in `--help` and in a run of every bundled suite. */
export const instruments: readonly (Instrument & { report: () => Promise<InstrumentReports> })[] = list

/** What the instruments that made these records add to the reports. */
export async function reportsOf({
  records,
}: {
  plans: readonly unknown[]
  records: Records
}): Promise<InstrumentReports[]> {
  const reports = await Promise.all(instruments.map(({ report }) => report()))
  return reports.filter(({ key }) => records.some(({ detail }) => detail && key in detail))
}
