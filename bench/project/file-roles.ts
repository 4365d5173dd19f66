// What a path alone says of a file. Where it may be wrong, test-files.ts looks at the project.
import { languageFor, languages } from './languages/languages.js'
import { testRunners } from './test-runners/runners.js'

/**
 * How surely a path belongs to the tests.
 * - `sure`: `a.test.js`, `__mocks__/a.js`.
 * - `likely`: `test/a.js`, `test_a.py`. A test, unless the product uses it.
 * - `possible`: `src/spec/a.js`, `tool_spec.py`. Product code, unless a runner finds tests there.
 */
export interface TestHint {
  strength: 'sure' | 'likely' | 'possible'
  /** The folder, with its last slash, or the file whose name gives the hint. */
  place: string
}

const SURE_FOLDER = /^(?:.*?\/)??(?:testdata|test-d|__(?:tests|mocks|snapshots|fixtures)__)\//i
const SURE_NAME = /\.test\.|\.spec\.(?!ya?ml$|json$)|\.(?:snap|golden)$/i
const LIKELY_FOLDERS = [
  /^(?:.*?\/)??(?:tests?|e2e|test[-_](?:helpers?|utils?|support|fixtures|data))\//i,
  /^(?:.*?\/)??(?:unit|integration|functional|acceptance|smoke|e2e)[-_]?tests?\//i,
  /^(?:.*?\/)??[\w.]*[a-z.](?:UI)?Tests\//,
  /^(?:packages\/[^/]+\/)?(?:testing|fixtures|golden|snapshots|cypress)\//,
]
const TOP_SPEC_FOLDER = /^specs?\//i
const POSSIBLE_FOLDER = /^(?:.*?\/)??(?:[Ss]pecs?|cypress|[\w.-]+[-_.]tests?|\w*[a-z]Test)\//
const POSSIBLE_NAME = /[-_]spec\.\w+$/
/** Folders named `spec` also hold written specifications. */
const PROSE = /\.(?:md|mdx|rst|txt|adoc|pdf)$/i

const RUNNABLE =
  /(?:^|\/)(?:tests?(?:[-_][^/]*)?|[^/]+[._-](?:test|spec|cy))\.\w+$|(?:^|\/)(?:tests?|spec|__tests__)\/[^/]+\.[cm]?[jt]sx?$/

// `python -m pytest` looks in the working folder first, for the runner and for its plug-ins.
const RUNNER_SHADOW = /^(?:src\/)?(?:(?:_?pytest|unittest|pluggy)(?:\.pyc?$|\/)|[^/]+\.(?:dist|egg)-info\/)/

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

export function testHintOf(path: string): TestHint | undefined {
  const [name, language, isProse] = [nameOf(path), languageFor(path), PROSE.test(path)]
  const folder = (pattern: RegExp): string | undefined => pattern.exec(path)?.[0]
  const file = (pattern?: RegExp): string | undefined => (!isProse && pattern?.test(name) ? path : undefined)
  const sure = folder(SURE_FOLDER) ?? file(SURE_NAME) ?? file(language?.testName)
  if (sure) return { strength: 'sure', place: sure }
  const likely =
    LIKELY_FOLDERS.map(folder).find(Boolean) ??
    (isProse ? undefined : folder(TOP_SPEC_FOLDER)) ??
    file(language?.likelyTestName)
  if (likely) return { strength: 'likely', place: likely }
  const possible = isProse ? undefined : (folder(POSSIBLE_FOLDER) ?? (language && file(POSSIBLE_NAME)))
  return possible ? { strength: 'possible', place: possible } : undefined
}

/** A guess, for when there is no project to look at. */
export function looksLikeTest(path: string): boolean {
  return testHintOf(path) !== undefined
}

/** Of a project's test files, one that a runner can be given, unlike a snapshot, a helper or data. */
export function isRunnableTest(path: string): boolean {
  return RUNNABLE.test(path) && languageFor(path) !== undefined
}

/** A file that only a test runner reads. */
export function isRunnerOwnConfig(path: string): boolean {
  return testRunners.some(({ configName }) => configName?.test(nameOf(path)))
}

/** A file that can decide which tests run, or how. */
export function isRunnerConfig(path: string): boolean {
  return (
    isRunnerOwnConfig(path) || RUNNER_SHADOW.test(path) || languages.some(({ toolConfig }) => toolConfig?.test(path))
  )
}

/** A `package.json`, which holds both the product's settings and the runner's. */
export function isManifest(path: string): boolean {
  return nameOf(path) === 'package.json'
}

/** A script such as `check.sh` or `run-all.js`, through which a project may start its tests. */
export function isNamedLikeRunner(path: string): boolean {
  return /(?:^|[-_.])(?:run|runner|(?:run|self|all)?tests?|checks?|specs?|verify|ci)(?:[-_.]|$)/i.test(nameOf(path))
}
