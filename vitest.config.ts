import { rmSync } from 'node:fs'
import { defineConfig } from 'vitest/config'
import { packageEntries, packagePath } from './bench/files/package.js'

const sourceOf = (built: string): string =>
  built.replace(packagePath('dist/'), packagePath('/')).replace(/\.js$/, '.ts')

const out = '.intentbench/test'
// Earlier mock runs are of no use to anyone, and would pile up.
rmSync(packagePath(out, 'earlier'), { recursive: true, force: true })

/** Where .ci/run wants the test counts. */
const counts = process.env['TEST_COUNTS']

export default defineConfig({
  resolve: {
    alias: Object.entries(packageEntries()).map(([find, built]) => ({ find, replacement: sourceOf(built) })),
  },
  test: {
    pool: 'threads',
    isolate: false,
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Mock whatever keys are set, even when --reporter replaces ours.
    env: { MOCK_BACKEND: '1', INTENTBENCH_OWN_TESTS: '1' },
    reporters: ['default', ['./reporters/vitest.ts', { mock: true, out }], ...(counts ? ['json' as const] : [])],
    outputFile: counts,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{bench,reporters,suites}/**/*.test.ts', 'generated/{corpus,specs,features,fuzz}/**/*.test.ts'],
        },
      },
      { extends: true, test: { name: 'suites', include: ['suites/*.suite.ts'] } },
    ],
  },
})
