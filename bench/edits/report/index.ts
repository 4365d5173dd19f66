import type { TrialRecord } from '../../experiment/index.js'

export const report = {
  key: 'exampleVersion',
  html: () => import('./page.js'),
  markdown: async (records: readonly TrialRecord[]) => (await import('./diff-repair.js')).diffRepairSection(records),
  files: async (records: readonly TrialRecord[]) => (await import('./diff-repair.js')).diffRepairFiles(records),
}
