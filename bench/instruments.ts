import type { Section, TrialRecord } from './experiment/index.js'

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
  { key: 'request', html: () => import('./intent/report/page.js') },
  {
    key: 'exampleVersion',
    html: () => import('./edits/report/page.js'),
    markdown: async (records) => (await import('./edits/report/diff-repair.js')).diffRepairSection(records),
    files: async (records) => (await import('./edits/report/diff-repair.js')).diffRepairFiles(records),
  },
  {
    key: 'requirement',
    html: () => import('./audit/report/page.js'),
    markdown: async (records) => (await import('./audit/report/section.js')).auditSection(records),
  },
  { key: 'tier', html: () => import('./specs/report/page.js') },
  { key: 'deltas', html: () => import('./simplify/report/page.js') },
]

export function instrumentsOf(records: Records): InstrumentReports[] {
  return instruments.filter(({ key }) => records.some(({ detail }) => detail && key in detail))
}
