import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url))

export default defineConfig({
  resolve: {
    alias: [
      { find: /^intentbench$/, replacement: source('bench/index.ts') },
      { find: /^intentbench\/reporter$/, replacement: source('reporters/vitest.ts') },
    ],
  },
  test: {
    pool: 'threads',
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    env: { MOCK_BACKEND: '1' },
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{bench,reporters,suites}/**/*.test.ts', 'generated/corpus/**/*.test.ts'] },
      },
      { extends: true, test: { name: 'suites', include: ['suites/*.suite.ts'] } },
    ],
  },
})
