import type { TestRunner } from './runner.js'

export const mocha: TestRunner = {
  configName: /^\.mocharc(?:\.\w+)?$/,
  report: {
    command: /(?:^|[\s/])_?mocha(?:\s|$)/,
    example: 'npx mocha',
    request: ({ withFlags }) => withFlags('--reporter xunit --reporter-options output={junit}'),
  },
}
