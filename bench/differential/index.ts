export { bundle, toCommonJs, type Module } from './bundle.js'
export { argumentsFor, landmarksIn, valuesOf, type Landmarks, type Shape } from './inputs.js'
export { NotExecutable, runJob, type Column, type Job, type Spawn } from './run-job.js'
export { shrink } from './shrink.js'
