export { deltaLabels, measureFolders } from './metrics/folders.js'
export { evaluatePair, loadPairs, type BundledPair } from './pairs.js'
