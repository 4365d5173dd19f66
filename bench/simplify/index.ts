export { deltaLabels, measureFolders } from './metrics/folders.js'
