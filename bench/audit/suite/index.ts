export { fixtureExperiment } from './fixtures.js'
export { pairExperiment } from './pair-experiment.js'
export { auditSuiteOptions } from './trial.js'
