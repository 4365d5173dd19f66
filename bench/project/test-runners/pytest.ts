import type { TestRunner } from './runner.js'

export const pytest: TestRunner = {
  configName: /^\.?pytest\.(?:ini|toml)$/,
  report: {
    command: /(?:^|[\s/])(?:pytest|py\.test)(?:\s|$)/,
    example: 'python -m pytest',
    request: ({ withFlags }) => withFlags('--junitxml={junit}'),
  },
}
