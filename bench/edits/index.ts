export { applyReply, MAX_REPLY_BYTES, parseReply, withChanges, type ApplyOptions, type ParsedEdit } from './apply.js'
export { drawBattery, editExperiment } from './battery/experiment.js'
export { synthesizeDiff } from './diff/synthesize.js'
export { applyToFolder, folderTarget } from './disk.js'
export { FormatFailure, RepairLoop, type EditTarget } from './loop.js'
export {
  editFormats,
  type Accepted,
  type EditFormat,
  type EditResult,
  type FileChange,
  type Refused,
  type Repair,
} from './outcome.js'
export { formatInstructions } from './prompts.js'
export { renderReply } from './render.js'
export { probeExperiment, retentionOptionsSchema, strictFormatExperiment } from './retention/experiments.js'
export { functionCallProbes } from './retention/function-calls.js'
export { planningProbes } from './retention/planning.js'
export type { Files } from './tree.js'
