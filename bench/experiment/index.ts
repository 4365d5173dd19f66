export { armRecords, countStatuses, readMetric, readPassed, taskMeans, type Reading } from './analysis/arm.js'
export { contrastsBetween, type Contrast } from './analysis/contrasts.js'
export { isShown, lowestOf } from './analysis/effect.js'
export { COMPLETENESS, describeGate, type GateResult } from './analysis/gates.js'
export { judgeRun, requireArms, requireGatedArms, type RunOutcome } from './analysis/outcome.js'
export type { CellSummary, Comparison, Provenance, Results, SuiteSummary, Verdict } from './analysis/results.js'
export { withDetail, type InstrumentReport } from './analysis/instrument-report.js'
export { dueBeforeNextLook } from './analysis/stopping.js'
export { summarize } from './analysis/summary.js'
export { OLD, pairRuns } from './analysis/two-runs.js'
export {
  formatEstimate,
  formatInterval,
  formatMetric,
  formatVerdict,
  labelled,
  metricLabel,
  mockLabel,
  verdictWords,
} from './analysis/wording.js'
export { runSettings, suiteOptions } from './define/context.js'
export type { Arm, ArmDefinition, Experiment, Metrics, Score, Task, Trial } from './define/definition.js'
export { collectSuites, experiment } from './define/experiment.js'
export { requireDistinctNames, requireOrderableNames, requireUsableName } from './define/names.js'
export {
  gatesSchema,
  settingsSchema,
  sharedSettingsSchema,
  type Gates,
  type Settings,
  type Shard,
} from './define/settings.js'
export type { Suite } from './define/suite.js'
export { versioned, versionStamp } from './define/versions.js'
export {
  behaviourNames,
  behaviourWords,
  missKinds,
  missWords,
  type Behaviour,
  type Explanation,
  type MissKind,
  type TrialEnd,
} from './explanation.js'
export { Budget } from './plan/budget.js'
export { FEWEST_TASKS_TO_STOP, looksOf } from './plan/looks.js'
export { budgetAdvice, describeAdvice, type BudgetAdvice } from './plan/split.js'
export { planDifferences } from './plan/plan-changes.js'
export { planSchema, runnableTasks, type MetricSpec, type Plan } from './plan/plan.js'
export { billsIn } from './plan/earlier-bills.js'
export { openSpendingLink } from './plan/spending-link.js'
export { estimateCost, requireModelFor, type CostEstimate } from './plan/preflight.js'
export { planWork, startingSettings, spentOn } from './plan/work.js'
export { cellsOf, countTrials, type TrialGroup } from './plan/schedule.js'
export {
  amountSchema,
  cellKey,
  compareRecords,
  isMeasured,
  trialName,
  recordSchema,
  SCHEMA_VERSION,
  versionSchema,
  type Cell,
  type TrialRecord,
} from './record.js'
export { findAttachment, gatherAttachments, writeAttachments, type AttachmentFinder } from './store/attachments.js'
export { runFiles } from './store/files.js'
export { moveAside, moveRun, readProgress, reopen, requireFinished, requireRoom } from './store/folder.js'
export { MARKDOWN_MARK, requireOwnReports } from './store/ownership.js'
export { Journal, readJournal, type RunData } from './store/journal.js'
export { LineWriter } from './store/lines.js'
export { lockFolder } from './store/lock.js'
export { collectGarbageOften } from './store/memory.js'
export { mergeSources } from './store/merge.js'
export { rawResultsText } from './store/raw.js'
export { rewardOf } from './store/harbor/trial.js'
export { holdsRun, readEachRun, readRun, readRuns, type StoredRun } from './store/read-runs.js'
export { savedLines, savedLineSchema } from './store/replies.js'
export { readAttachment } from './store/transcript.js'
export { endTurn } from './store/turn.js'
export { registerTrials } from './trial/register.js'
export { Session } from './trial/session.js'
export { assertGate, nameInUi, showRecord, trialTest, type TrialMeta } from './trial/trial-test.js'
export { readWithImports } from './define/imports.js'
