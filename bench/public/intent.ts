export { intentExperiment, intentLayer, loadTasks, mapAndAnswer, validateTask } from '../intent/index.js'
export type { Agent, AgentContext, IntentArm, IntentDesign, IntentTask, Layer, LayerContext } from '../intent/index.js'
