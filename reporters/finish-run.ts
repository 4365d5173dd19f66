import { findAttachment, mergeSources, readJournal } from '../bench/experiment/index.js'
import { buildReport, writeRawResults, writeReport, type Report } from './reports.js'

/** Turns a folder's journal into its results and reports, however the run ended. */
export async function finishRun(folder: string): Promise<Report> {
  const data = mergeSources([{ path: folder, ...readJournal(folder) }])
  writeRawResults(folder, data)
  const report = await buildReport(data)
  await writeReport(folder, report, (_, path) => findAttachment(folder, path))
  return report
}
