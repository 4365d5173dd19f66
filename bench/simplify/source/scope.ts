import picomatch from 'picomatch'
import { z } from 'zod'
import {
  isRunnerOwnConfig,
  looksLikeTest,
  testFilesAcross,
  testFilesIn,
  type IsTest,
  type ProjectTree,
} from '../../project/index.js'
import { languageOf } from '../../syntax/index.js'
import type { Pair, Snapshot } from './snapshot.js'

const fileClasses = ['excluded', 'generated', 'vendor', 'tests', 'product', 'support'] as const
export type FileClass = (typeof fileClasses)[number]
type PathTest = (path: string) => boolean
export type Classify = (path: string) => FileClass

/** In a list of globs, these stand for the project's test files, and for source in a language that is measured. */
const TESTS = ':tests'
const SOURCE = ':source'

/** Whether this is source in a language that is measured. */
export function isSource(path: string): boolean {
  return languageOf(path) !== undefined && !/\.py[iw]$/.test(path)
}

/** Whether files of this class are not written by the project's authors, so that code moved there is not measured. */
export function isSetAside(fileClass: FileClass): boolean {
  return fileClass === 'excluded' || fileClass === 'generated' || fileClass === 'vendor'
}

const DEFAULT_SCOPE = {
  include: ['**'],
  exclude: ['**/.DS_Store', '**/*.{pyc,tsbuildinfo}', '**/.coverage', '**/.eslintcache', '**/*.egg-info/**'],
  generated: [
    'build/**',
    '**/{dist,generated,__generated__}/**',
    '**/*.{min,generated,gen}.*',
    '**/*_pb2{,_grpc}.py',
    '**/_version.py',
  ],
  vendor: ['**/{vendor,_vendor,vendored,third_party,third-party}/**', '.yarn/**', '.pnp.*'],
  tests: [TESTS, '**/*.bench.*'],
  product: [
    SOURCE,
    '!{,packages/*/}{doc,docs,example,examples,benchmark,benchmarks,scripts}/**',
    '!**/{*.d.{ts,mts,cts},.*,.*/**}',
    '!{,packages/*/}{*.config.*,setup.py,noxfile.py}',
  ],
}

const globs = (defaults: string[]): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z.array(z.string().regex(/^!?[^/!]/, 'give a glob relative to the tree, such as src/**')).default(defaults)

/** A list that is given replaces its default. A glob that starts with `!` takes paths out of its list. */
export const scopeSchema = z.strictObject({
  include: globs(DEFAULT_SCOPE.include),
  exclude: globs(DEFAULT_SCOPE.exclude),
  generated: globs(DEFAULT_SCOPE.generated),
  vendor: globs(DEFAULT_SCOPE.vendor),
  tests: globs(DEFAULT_SCOPE.tests),
  product: globs(DEFAULT_SCOPE.product),
})
export type FileScope = z.infer<typeof scopeSchema>

/**
 * With `within`, the scope is that of one folder of the tree, and nothing outside that folder is product.
 * `isTest` is given paths relative to that folder. By default it guesses from the path: see `withTestsSettled`.
 */
export function classifier(scope: FileScope, within = '', isTest: IsTest = looksLikeTest): Classify {
  const inside = classifierOf(scope, isTest)
  if (within === '') return inside
  const outside = classifierOf({ ...DEFAULT_SCOPE, product: [] }, looksLikeTest)
  return (path) => (path.startsWith(`${within}/`) ? inside(path.slice(within.length + 1)) : outside(path))
}

/** Gives back to the product the files that only look like tests. The baseline decides for every file that it has. */
export function withTestsSettled(trees: Pair<Snapshot>, scope: FileScope, within = ''): Pair<Snapshot> {
  const [before, after] = [projectIn(trees.baseline, within), projectIn(trees.candidate, within)]
  const settled = (tree: Snapshot, isTest: IsTest): Snapshot => {
    const classify = classifier(scope, within, isTest)
    return {
      ...tree,
      files: tree.files.map((file) => (file.class === 'tests' ? { ...file, class: classify(file.path) } : file)),
    }
  }
  return {
    baseline: settled(trees.baseline, testFilesIn(before)),
    candidate: settled(trees.candidate, testFilesAcross(before, after)),
  }
}

function projectIn({ files }: Snapshot, within: string): ProjectTree {
  const prefix = within && `${within}/`
  const own = files.filter((file) => file.path.startsWith(prefix) && !isSetAside(file.class))
  const contents = new Map(own.map(({ path, bytes }) => [path.slice(prefix.length), bytes]))
  return { paths: [...contents.keys()], read: (path) => contents.get(path)?.toString() ?? '' }
}

function classifierOf(scope: FileScope, isTest: IsTest): Classify {
  const named = { [TESTS]: (path: string) => isRunnerOwnConfig(path) || isTest(path), [SOURCE]: isSource }
  const matcher = (patterns: readonly string[]): PathTest => matcherOf(patterns, named)
  const included = matcher(scope.include)
  const rules: [FileClass, PathTest][] = [
    ['excluded', (path) => !included(path)],
    ['excluded', matcher(scope.exclude)],
    ['generated', matcher(scope.generated)],
    ['vendor', matcher(scope.vendor)],
    ['tests', matcher(scope.tests)],
    ['product', matcher(scope.product)],
  ]
  return (path) => rules.find(([, matches]) => matches(path))?.[0] ?? 'support'
}

/** A pattern that names a folder takes in all that the folder holds. */
function matcherOf(patterns: readonly string[], named: Record<string, PathTest>): PathTest {
  const anyOf = (some: string[]): PathTest =>
    picomatch(
      some.flatMap((glob) =>
        /[*{]/.test(glob) && !glob.endsWith('/') ? glob : [glob, `${glob.replace(/\/$/, '')}/**`],
      ),
      { dot: true },
    )
  const wanted = anyOf(patterns.filter((glob) => !glob.startsWith('!')))
  const unwanted = anyOf(patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)))
  const rules = [wanted, ...Object.entries(named).flatMap(([name, rule]) => (patterns.includes(name) ? [rule] : []))]
  return (path) => rules.some((matches) => matches(path)) && !unwanted(path)
}
