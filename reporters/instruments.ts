import type { TrialRecord } from '../bench/experiment/record.js'
import type { Section } from './html/sections/section.js'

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

const instruments: InstrumentReports[] = [
  { key: 'request', html: () => import('./html/sections/intent.js') },
  {
    key: 'exampleVersion',
    html: () => import('./html/sections/edits.js'),
    markdown: async (records) => (await import('./diff-repair.js')).diffRepairSection(records),
    files: async (records) => (await import('./diff-repair.js')).diffRepairFiles(records),
  },
  {
    key: 'requirement',
    html: () => import('./html/sections/audit.js'),
    markdown: async (records) => (await import('./audit/section.js')).auditSection(records),
  },
  { key: 'tier', html: () => import('./html/sections/specs.js') },
  { key: 'deltas', html: () => import('./html/sections/simplify.js') },
]

export function instrumentsOf(records: Records): InstrumentReports[] {
  return instruments.filter(({ key }) => records.some(({ detail }) => detail && key in detail))
}
