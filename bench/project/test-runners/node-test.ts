import type { RunnerCall, TestRunner } from './runner.js'

const TEST_FLAG = /(?<=(?:^|[\s/])node\s(?:[^\s]{1,80}\s){0,8})--test(?=\s|$)/
const FLAGS = '--test-reporter=junit --test-reporter-destination={junit}'

export const nodeTest: TestRunner = { report: { command: TEST_FLAG, example: 'node --test', request } }

/** Node reads no flag after a file name, so a package script gets the flags through NODE_OPTIONS. */
function request({ line, runs }: RunnerCall): string {
  // Once there are two reporters, Node wants a destination for each.
  const hasBareReporter = runs.includes('--test-reporter') && !runs.includes('--test-reporter-destination')
  const flags = hasBareReporter ? `${FLAGS} --test-reporter-destination=stdout` : FLAGS
  if (runs === line) return line.replace(TEST_FLAG, `--test ${flags}`)
  // The shell joins the quoted flags to the value that the line or the environment already gives.
  const withOptions = /\bNODE_OPTIONS=/.test(line) ? line : `NODE_OPTIONS="$NODE_OPTIONS" ${line}`
  return withOptions.replace(/\bNODE_OPTIONS=/, `NODE_OPTIONS='${flags} '`)
}
