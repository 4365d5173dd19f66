export { taskFileSchema, type IntentTask, type TaskFile } from './task/format.js'
export { loadTask, loadTasks } from './task/load.js'
export { validateTask, type Validation } from './validate.js'
