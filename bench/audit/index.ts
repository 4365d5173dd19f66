export { isOpen, worstFirst } from './findings.js'
export { auditSchema, classes, findingSchema, type Audit, type Classification, type Finding } from './result.js'
export { auditDetailSchema, FIXTURE_SUITE, PAIR_SUITE, type AuditDetail } from './suite/detail.js'
export { auditSuiteOptions, fixtureExperiment, pairExperiment } from './suite/index.js'
