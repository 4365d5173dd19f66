import type { TestRunner } from './runner.js'

export const jest: TestRunner = {
  configName: /^jest\.(?:[\w-]+\.)?\w+\.\w+$/,
  report: {
    command: /(?:^|[\s/])jest(?:\.js)?(?:\s|$)/,
    example: 'npx jest',
    request: ({ withFlags }) => `JEST_JUNIT_OUTPUT_FILE={junit} ${withFlags('--reporters=jest-junit')}`,
  },
}
