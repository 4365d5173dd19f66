export { intentExperiment, intentLayer, loadTasks, mapAndAnswer, validateTask } from '../intent/index.js'
export type { Agent, IntentArm, IntentTask, Layer } from '../intent/index.js'
