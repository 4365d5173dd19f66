import type { TrialRecord } from '../../experiment/index.js'

export const report = {
  key: 'requirement',
  html: () => import('./page.js'),
  markdown: async (records: readonly TrialRecord[]) => (await import('./section.js')).auditSection(records),
}
