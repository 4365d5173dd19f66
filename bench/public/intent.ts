import { intentExperiment as experimentFor, type IntentDesign } from '../intent/index.js'

export { intentLayer, loadTasks, mapAndAnswer, measureChange } from '../intent/index.js'
export type {
  Agent,
  AgentContext,
  IntentArm,
  IntentDesign,
  IntentTask,
  Layer,
  LayerContext,
  Measurement,
} from '../intent/index.js'

/** The experiment in which arms change a repository on request. The run's flags and config win over `design`. */
export const intentExperiment: (design: IntentDesign) => ReturnType<typeof experimentFor> = experimentFor
