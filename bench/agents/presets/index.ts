export { presetAgent, presetNames, type AgentJob, type AgentReport, type PresetAgent } from './agent.js'
