import picomatch from 'picomatch'
import { z } from 'zod'

const fileClasses = ['excluded', 'generated', 'vendor', 'tests', 'product', 'support'] as const
export type FileClass = (typeof fileClasses)[number]
export type Classify = (path: string) => FileClass

const EXTENSIONS = '{py,js,mjs,cjs,jsx,ts,mts,cts,tsx}'

const SOURCE = new RegExp(`\\.(?:${EXTENSIONS.slice(1, -1).replaceAll(',', '|')})$`)

/** Whether this is source in a language that is measured. */
export function isSource(path: string): boolean {
  return SOURCE.test(path)
}

/** Whether files of this class are taken for another's work, so that code put there drops out of sight. */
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
  tests: [
    '**/{test,tests,__tests__,__mocks__,__snapshots__,__fixtures__,testdata,test-d}/**',
    '{,packages/*/}{spec,e2e,testing,fixtures,golden,snapshots}/**',
    '**/*.{snap,golden}',
    '**/*.{test,spec,test-d,bench,e2e}.*',
    `**/{test,tests,test_*,test-*,*_test,*-test,*_spec,runtests,run_tests,run-tests}.${EXTENSIONS}`,
    '**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,tox.ini,.mocharc*,{vitest,jest,ava}.*.*,setupTests.*}',
  ],
  product: [
    `**/*.${EXTENSIONS}`,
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
export type Scope = z.infer<typeof scopeSchema>

/** With `within`, the scope is that of one folder of the tree, and nothing outside that folder is product. */
export function classifier(scope: Scope, within = ''): Classify {
  const inside = classifierOf(scope)
  if (within === '') return inside
  const outside = classifierOf({ ...DEFAULT_SCOPE, product: [] })
  return (path) => (path.startsWith(`${within}/`) ? inside(path.slice(within.length + 1)) : outside(path))
}

function classifierOf(scope: Scope): Classify {
  const included = matcher(scope.include)
  const rules: [FileClass, (path: string) => boolean][] = [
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
function matcher(patterns: readonly string[]): (path: string) => boolean {
  const anyOf = (some: string[]): ((path: string) => boolean) =>
    picomatch(
      some.flatMap((glob) =>
        /[*{]/.test(glob) && !glob.endsWith('/') ? glob : [glob, `${glob.replace(/\/$/, '')}/**`],
      ),
      { dot: true },
    )
  const wanted = anyOf(patterns.filter((glob) => !glob.startsWith('!')))
  const unwanted = anyOf(patterns.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)))
  return (path) => wanted(path) && !unwanted(path)
}
