import { jsonText } from '../../files/index.js'
import { diffRepairReport } from '../battery/report.js'
import type { TrialRecord } from '../../experiment/index.js'
import { scorecardTable } from './scorecard.js'

/** The battery's own files, by name; none when it did not run. */
export function diffRepairFiles(records: readonly TrialRecord[]): Record<string, string> {
  const report = diffRepairReport(records)
  return report ? { 'diff-repair-report.json': jsonText(report) } : {}
}

/** The battery's part of results.md; empty when it did not run. */
export function diffRepairSection(records: readonly TrialRecord[]): string {
  const report = diffRepairReport(records)
  return report ? `## Edit formats\n\n${scorecardTable(report)}` : ''
}
