export { defineConfig, type Config } from './config/index.js'
export {
  experiment,
  type Arm,
  type Experiment,
  type Gates,
  type MetricSpec,
  type Score,
  type Task,
  type Trial,
} from './experiment/index.js'
export { Fault } from './files/index.js'
export type { Chat, ChatMessage, ChatReply, ChatRequest } from './model/index.js'
