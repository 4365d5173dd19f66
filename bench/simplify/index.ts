export { deltaLabels, measureFolders } from './metrics/folders.js'
export { simplifyDetailSchema, type SimplifyDetail } from './report.js'
export type { Scope } from './source/scope.js'
