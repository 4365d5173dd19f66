import { intentExperiment as experimentFor, type IntentDesign } from '../intent/index.js'

export {
  intentLayer,
  mapAndAnswer,
  type IntentArm,
  type IntentDesign,
  type Layer,
  type LayerContext,
} from '../intent/index.js'
export { loadTasks, measureChange, type IntentTask, type Measurement } from '../tasks/index.js'
export type { Agent, AgentContext } from '../agents/index.js'

/** The experiment in which arms change a repository on request. The run's flags and config win over `design`. */
export const intentExperiment: (design: IntentDesign) => ReturnType<typeof experimentFor> = experimentFor
