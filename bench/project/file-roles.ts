const TEST_FOLDER =
  /(?:^|\/)(?:tests?|e2e|testdata|test[-_](?:helpers?|utils?|support|fixtures|data)|__(?:tests|mocks|snapshots|fixtures)__)\//i

// Folders of this name also hold prose specifications, which are no tests.
const SPEC_FOLDER = /(?:^|\/)specs?\//i
const PROSE = /\.(?:md|mdx|rst|txt|adoc|pdf)$/i

const TEST_NAMES = [
  /\.(?:test|test-d)\.|\.spec\.(?!ya?ml$|json$)|\.snap$/i,
  /[-_](?:test|spec)\.(?:[cm]?[jt]sx?|py|go|rb|rs|exs|c|cc|cpp|sh)$/,
  /^tests?(?:[-_][^/]*)?\.(?:[cm]?[jt]sx?|py|rb|rs|c|cc|cpp|sh)$/,
  /\wTests?\.(?:java|kt|cs|php|swift)$/,
  /^(?:conftest\.py|setupTests\.\w+|test(?:Helpers?|Utils?|Setup)\.\w+|(?:jest|vitest)\.setup\.\w+)$/,
]

const RUNNER_CONFIG_NAMES = [
  /^(?:vitest|vite|jest|ava|playwright|cypress|karma|babel|node)\.(?:[\w-]+\.)?(?:config|conf|workspace|projects)\.\w+$/,
  /^\.(?:mocha|babel|swc|tap|c8|nyc|npm|yarn|coverage)rc(?:\.\w+)?$/,
  /^(?:\.?pytest\.(?:ini|toml)|tox\.(?:ini|toml)|setup\.cfg|pyproject\.toml|noxfile\.py|bunfig\.toml)$/,
  /^run[-_]?tests?(?:\.\w+)?$/,
  /^(?:\.rspec|phpunit\.xml(?:\.dist)?|(?:site|user)customize\.py)$|\.pth$/,
]

// `python -m pytest` looks in the working folder first, for the runner and for its plug-ins.
const RUNNER_SHADOW = /^(?:src\/)?(?:(?:_?pytest|unittest|pluggy)(?:\.pyc?$|\/)|[^/]+\.(?:dist|egg)-info\/)/

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** A test, or a helper, snapshot or data file of tests. */
export function isTestFile(path: string): boolean {
  if (TEST_FOLDER.test(path)) return true
  return !PROSE.test(path) && (SPEC_FOLDER.test(path) || TEST_NAMES.some((name) => name.test(nameOf(path))))
}

/** A file that decides which tests run, or how. */
export function isRunnerConfig(path: string): boolean {
  return RUNNER_SHADOW.test(path) || RUNNER_CONFIG_NAMES.some((name) => name.test(nameOf(path)))
}

/** A `package.json`, which holds both the product's settings and the runner's. */
export function isManifest(path: string): boolean {
  return nameOf(path) === 'package.json'
}
