export {
  isManifest,
  isNamedLikeRunner,
  isRunnableTest,
  isRunnerConfig,
  isRunnerOwnConfig,
  looksLikeTest,
} from './file-roles.js'
export { entryPointsOf, namedEntriesOf, scriptPaths, type Entry } from './languages/javascript/imports.js'
export { splitRustTests, withRustTests } from './languages/rust-tests.js'
export { languageFor, pathsFor, pathsImportedBy } from './languages/languages.js'
export {
  VALUE,
  type Binding,
  type ModuleSurface,
  type Parameter,
  type TypedName,
  type TypedSignature,
  type TypeShape,
} from './languages/surface.js'
export { textOutsideChildren } from './coverage/shape.js'
export { testFilesAcross, testFilesIn, type IsTest } from './test-files.js'
export { foldersAbove, LARGEST_SCANNED_FILE, treeInFolder, type ProjectTree } from './tree.js'
export { manifestIn, packageScriptsIn, withRunnerKeysOf } from './manifest.js'
export { renderRepoMap, renderTree } from './repo-map.js'
export * from './requirements/index.js'
export { indexSymbols, type CodeSymbol } from './symbols.js'
export { checkTests, passingIds } from './test-runners/expected-tests.js'
export { runGuarded, type Solution, type TestRun } from './test-runners/guard.js'
export type { TestCase, TestStatus } from './test-runners/junit.js'
export { readReport } from './test-runners/report.js'
export { reportingCommands, scriptCalledBy, withReporter } from './test-runners/reporter-flags.js'
export { JUNIT_PLACEHOLDER, runTests } from './test-runners/run-tests.js'
export { measureCoverage, pastFailedSteps } from './coverage/measure.js'
export { addProbes, type Coverage, type CoveredSite, type ProbeRequest, type Probes } from './coverage/probes.js'
export { canProbe, withProbes, type Site } from './coverage/sites.js'
export { sitesOfCase, testSitesIn, withoutTests, type TestSite } from './test-sites.js'
