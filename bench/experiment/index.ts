export type { Comparison, Results, SuiteSummary, Verdict } from './analysis/results.js'
export { summarize } from './analysis/summary.js'
export { runSettings, suiteOptions } from './define/context.js'
export type {
  Arm,
  ArmDefinition,
  ArmFunction,
  Experiment,
  Metrics,
  Score,
  Spending,
  Task,
  Trial,
} from './define/definition.js'
export { experiment } from './define/experiment.js'
export type { MetricSpec, Plan } from './plan/plan.js'
export { isMeasured, type TrialRecord } from './record.js'
export type { Gates, Settings } from './define/settings.js'
export type { RunData } from './store/journal.js'
export { readRuns } from './store/read-runs.js'
