export { fixtureExperiment } from './suite/fixtures.js'
export { pairExperiment } from './suite/pair-experiment.js'
export { auditSuiteOptions } from './suite/trial.js'
