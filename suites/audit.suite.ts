import { experiment } from 'intentbench'
import { auditSuiteOptions, fixtureExperiment, pairExperiment } from '../bench/audit/index.js'

// Does the audit give a known requirement and its code the right class?
//
// A task is one requirement of a small project (fixtures/audit/project), and a trial is one whole audit of it. Live,
// each runs five times, and a fixture holds when four give its class.
experiment('audit', { instrument: 'audit', ...(await fixtureExperiment()) })

// Is it worth more than one call that reads the requirement and the code together?
//
// Each pair is a clean function and the same function with a planted drift (fixtures/audit/pairs). A trial passes when
// it raises an alarm on the drift, or none on the control.
if (auditSuiteOptions().full) experiment('audit-pairs', { instrument: 'audit', ...pairExperiment() })
