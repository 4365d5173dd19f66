// Only formats, so that a report can read them without loading an engine.
export { checklistSchema, type Checklist } from './checklist.js'
export {
  gapReportSchema,
  gapTypes,
  historySchema,
  specsDetailSchema,
  type Gap,
  type GapReport,
  type HistoryEntry,
  type SpecsDetail,
} from './learn/formats.js'
