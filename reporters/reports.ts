import { join } from 'node:path'
import {
  compareRecords,
  rawResultsText,
  runFiles,
  summarize,
  type AttachmentFinder,
  type Results,
  type RunData,
} from '../bench/experiment/index.js'
import { jsonText, writeWhole } from '../bench/files/index.js'
import { knownMetrics, withTokenTotals } from './foreign-records.js'
import { renderHtml } from './html/render.js'
import { reportsOf } from '../bench/instruments.js'
import { renderMarkdown } from './markdown.js'

export interface Report extends RunData {
  results: Results
  markdown: string
}

/** Summarizes a run. `records` come back in their one order, and only those of the chosen arms. */
export async function buildReport(data: RunData, arms?: readonly string[]): Promise<Report> {
  const results = summarize(withTokenTotals(data), { arms, knownMetrics })
  const records = data.records
    .filter(({ suite, arm }) => results.suites[suite]?.armOrder.includes(arm))
    .toSorted(compareRecords)
  const sections = await Promise.all(
    (await reportsOf({ plans: data.plans, records })).flatMap(({ markdown }) => markdown?.(records) ?? []),
  )
  return { plans: data.plans, records, results, markdown: renderMarkdown(results, records, sections) }
}

export function writeRawResults(folder: string, data: RunData): void {
  writeWhole(join(folder, runFiles.raw), rawResultsText(data))
}

/** Writes everything that is rendered. `find` gives the file that a record's attachment path names. */
export async function writeReport(folder: string, report: Report, find: AttachmentFinder): Promise<void> {
  writeWhole(join(folder, 'results.json'), jsonText(report.results))
  writeWhole(join(folder, 'results.md'), report.markdown)
  writeWhole(join(folder, 'report.html'), await renderHtml(report, find))
  for (const { files } of await reportsOf(report)) {
    for (const [name, text] of Object.entries((await files?.(report.records)) ?? {}))
      writeWhole(join(folder, name), text)
  }
}
