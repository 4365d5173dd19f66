export { deltaLabels, measureFolders } from './metrics/folders.js'
export { evaluatePair, loadPairs } from './pairs.js'
