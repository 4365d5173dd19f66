import type { TestRunner } from './runner.js'

export const vitest: TestRunner = {
  configName: /^vitest\.(?:[\w-]+\.)?\w+\.\w+$/,
  report: {
    command: /(?:^|[\s/])vitest(?:\.mjs)?(?:\s|$)/,
    example: 'npx vitest run',
    request: ({ withFlags }) => withFlags('--reporter=junit --outputFile.junit={junit}'),
  },
}
