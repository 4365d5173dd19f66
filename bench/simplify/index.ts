export { deltaNames, measureFolders } from './metrics/folders.js'
export { scopeSchema, type Scope } from './source/scope.js'
