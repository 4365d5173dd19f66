export { defineConfig, type Config } from './config.js'
export { experiment } from './experiment/index.js'
export type { Arm, Experiment, Gates, MetricSpec, Score, Task, Trial } from './experiment/index.js'
export type { Chat, ChatMessage, ChatReply, ChatRequest } from './model/chat.js'
