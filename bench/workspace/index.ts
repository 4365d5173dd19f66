export { changedPaths, type Change } from './copy/changes.js'
export type { Copy, RunOptions } from './copy/copy.js'
export type { DiffLimits } from './copy/diff.js'
export { pickEnvironment } from './process/environment.js'
export { checkTests, passingIds, type TestCheck } from '../project/test-runners/expected-tests.js'
export { git, gitBytes, resolveCommit } from './git.js'
export { DEFAULT_IGNORED, ignoreMatcher } from './ignored.js'
export { declaresDependencies } from './dependencies/install.js'
export { parseJUnit, readJUnit, type TestCase, type TestStatus } from '../project/test-runners/junit.js'
export { isInside, PathEscape, resolveInside } from './paths.js'
export { describeEnd, runProcess, type Command, type ProcessOptions, type ProcessResult } from './process/process.js'
export { JUNIT_PLACEHOLDER, runTests, type TestReport, type TestRun } from '../project/test-runners/run-tests.js'
export {
  isolationFor,
  sandboxModes,
  whyNoSandbox,
  type Isolation,
  type Sandbox,
  type SandboxMode,
} from './sandbox/sandbox.js'
export { cleanUpWorkspaces, makeScratch, removeTree } from './scratch.js'
export type { Source } from './copy/source.js'
export { prepareTemplate, type SetupStep, type Template, type TemplateOptions } from './copy/template.js'
export { digestOf, scanTree } from './copy/tree.js'
