// Prints the test counts. A failed step counts as one failure, unless failed tests already stand for it.
import { existsSync, readFileSync } from 'node:fs'

const [report, ...failedSteps] = process.argv.slice(2)
const {
  numPassedTests = 0,
  numFailedTests = 0,
  numPendingTests = 0,
} = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')) : {}
const failed =
  numFailedTests + failedSteps.filter((step) => numFailedTests === 0 || !step.startsWith('npm test')).length
console.log(`${numPassedTests} passed, ${failed} failed${numPendingTests > 0 ? `, ${numPendingTests} skipped` : ''}`)
process.exitCode = failed > 0 || numPassedTests === 0 ? 1 : 0
