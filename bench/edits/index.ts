export { applyReply, MAX_REPLY_BYTES, parseReply, withChanges, type ApplyOptions } from './apply.js'
export { synthesizeDiff } from './diff/synthesize.js'
export { applyToFolder, folderTree } from './disk.js'
export { FormatFailure, RepairLoop, type EditAttempt, type EditTarget, type LoopStep } from './loop.js'
export { describeRepairs, editFormats, errorClasses, rungs } from './outcome.js'
export type {
  Accepted,
  EditFormat,
  EditResult,
  ErrorClass,
  FileChange,
  RefusalReason,
  Refused,
  Repair,
  Rung,
} from './outcome.js'
export type { Section } from './parse/section.js'
export { canonicalExamples, EXAMPLE_VERSION, formatInstructions } from './prompts.js'
export { renderReply } from './render.js'
export type { Files, Tree } from './tree.js'
export { writeChanges } from './write.js'
