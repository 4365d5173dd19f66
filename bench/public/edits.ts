export {
  applyReply,
  applyToFolder,
  folderTarget,
  FormatFailure,
  formatInstructions,
  parseReply,
  RepairLoop,
  synthesizeDiff,
} from '../edits/index.js'
export type {
  Accepted,
  ApplyOptions,
  EditFormat,
  EditResult,
  EditTarget,
  FileChange,
  Files,
  ParsedEdit,
  Refused,
  Repair,
} from '../edits/index.js'
