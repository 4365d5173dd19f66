export type { Block, Chart, ForestRow, Mark, SuiteView, TaskView, TrialView } from './view.js'
